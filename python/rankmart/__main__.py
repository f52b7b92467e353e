"""The `rankmart` program."""

import gc

from rankmart.common.process import tune_process


def run() -> None:
    tune_process()
    from rankmart.cli import main

    try:
        main(prog_name="rankmart")
    finally:
        # Spares the exit a last search for garbage.
        gc.freeze()


if __name__ == "__main__":
    run()
