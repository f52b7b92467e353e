"""Data dates and times."""

import re
from datetime import UTC, datetime

from rankmart.errors import InputError


class NoRowsForDateError(InputError):
    """An input has a data_date column, and no row of the date asked for."""

    @property
    def next_date(self) -> str | None:
        """Returns the input's next date with rows, from the message of the macro refuse_date."""
        found = re.search(r"The next date with rows is (\d{4}-\d\d-\d\d)", str(self))
        return found[1] if found else None


def naive_utc(moment: datetime) -> datetime:
    """rankmart stores times in UTC without a zone. Some drivers return them with one."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
