"""Removes evaluations from the history, by the plan that the dbt operation follows too."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.location import find_target, split_location


def prune(
    numbers: Sequence[str], arguments: Mapping[str, Any], agree: Callable[[list[str]], bool]
) -> bool | None:
    """Prunes if `agree` accepts the list.

    Returns whether it did, or None if there was nothing to prune.
    """
    location, given = split_location(arguments)
    target = find_target(**location)
    target.refuse_if_missing()
    choice = list(numbers), given.get("before"), given.get("older_than"), given.get("suite")

    def plan(read_only: bool) -> Any:
        with target.connect(read_only) as connection:
            return macros_on(connection, request={"demo": False}).prune_plan(*choice)

    with target.exclusive():
        shown = plan(read_only=True)
        if not shown["statements"]:
            return None
        if not agree(shown["lines"]):
            return False
        # Connecting to write may have turned views into tables.
        statements = plan(read_only=False)["statements"]
        with target.connect() as connection, connection.transaction():
            for sql in statements:
                connection.execute(sql)
    return True
