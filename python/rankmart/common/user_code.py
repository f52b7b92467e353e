"""Tells the user's own files from those of Python, its packages and rankmart."""

import hashlib
import inspect
import site
import sysconfig
import traceback
from pathlib import Path

from rankmart.common.text import storable

_INSTALLED = [sysconfig.get_path("stdlib"), *site.getsitepackages(), str(Path(__file__).parents[1])]


def is_installed(file: Path) -> bool:
    return "site-packages" in file.parts or any(map(file.is_relative_to, _INSTALLED))


def is_users_code(file: Path) -> bool:
    return file.suffix == ".py" and not is_installed(file)


def describe(error: BaseException) -> str:
    """Describes an error, with the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(f.filename, f.lineno) for f in frames if _is_the_users(f.filename)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        places, message = [(error.filename, error.lineno)], error.msg
    where = f" ({shown_path(Path(places[-1][0]))}, line {places[-1][1]})" if places else ""
    return storable(": ".join(filter(None, [type(error).__name__, message])) + where)


def code_version(defined: type) -> str | None:
    """Returns a hash of the code's whole file, which holds its helpers too. A notebook has none."""
    try:
        source = inspect.getsource(inspect.getmodule(defined) or defined)
    except (OSError, TypeError):
        return None
    return f"code {hashlib.sha256(source.encode()).hexdigest()[:12]}"


def shown_path(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _is_the_users(filename: str) -> bool:
    """Returns whether a file is the user's.

    Its ending cannot tell, as a notebook's cell has none.
    """
    return not filename.startswith("<frozen") and not is_installed(Path(filename))
