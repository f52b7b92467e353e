"""One number covers all tables that outlive a build: the store, the history and the ledger.

It is the last version in the macro `migrations`, and a store records it in the table `VERSIONS`.
Without that table, as after bare dbt builds alone, only the columns tell the format.
"""

from rankmart.common.macros import macro_constant
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection

MIGRATIONS = macro_constant("migrations")
FORMAT_VERSION: int = MIGRATIONS[-1]["version"]
VERSIONS = "rankmart_store__versions"
# Holds the number in a copy from `rankmart export`, and tells such a copy from any other file.
EXPORT_MARK = "rankmart_export_mark"


def refuse_newer_format(connection: Connection, what: str) -> None:
    found = max(_format_in(connection, table) for table in (VERSIONS, EXPORT_MARK))
    if found > FORMAT_VERSION:
        raise WarehouseError(
            f"{what} is in format {found}, from a newer rankmart. This release reads up to format"
            f" {FORMAT_VERSION}. Upgrade rankmart. Nothing was changed."
        )


def _format_in(connection: Connection, table: str) -> int:
    if not connection.exists(connection.table(table)):
        return 0
    ((found,),) = connection.rows(f"select max(format_version) from {connection.ref(table)}").values
    return int(found or 0)
