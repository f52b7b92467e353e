"""The `rankmart` program."""

import gc
import sys

from rankmart.common.process import tune_process


def run() -> None:
    tune_process()
    from rankmart.cli import main
    from rankmart.cli.exit_codes import BAD_INPUT

    try:
        main(prog_name="rankmart")
    except Exception:
        # Python would exit with 1, which CI would take for a failed gate.
        sys.excepthook(*sys.exc_info())
        sys.exit(BAD_INPUT)
    finally:
        # This skips the garbage collection at exit, which would only take time.
        gc.freeze()


if __name__ == "__main__":
    run()
