from pathlib import Path

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.table import Table, refusal


def read_workbook(path: Path, label: str, vocabulary: Vocabulary) -> Table:
    raise refusal(label, "is a workbook. Save it as CSV.")
