import os
from pathlib import Path

SHARED = Path(os.environ.get("RANKMART_SHARED", Path(__file__).parents[3] / "shared")).resolve()
