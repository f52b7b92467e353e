"""The `rankmart` program."""

import gc

# Importing dbt makes a million objects that stay. Looking through them again and again for
# garbage, and once more at exit, would take a fifth of a small evaluation's time.
ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


def run() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    from rankmart.cli import main

    try:
        main(prog_name="rankmart")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
