"""dbt's own command line, which takes a third less time with the CLI's cache of compiled Jinja."""

import gc

from rankmart.common.process import tune_process

if __name__ == "__main__":
    tune_process()
    from dbt.cli.main import cli

    from rankmart.warehouse.dbt_shortcuts import shortcuts

    try:
        with shortcuts():
            cli(prog_name="dbt")
    finally:
        gc.freeze()
