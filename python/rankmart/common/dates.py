"""Data dates and times."""

from datetime import UTC, datetime

from rankmart.errors import InputError


class NoRowsForDateError(InputError):
    """An input has a data_date column, and no row of the date asked for."""


def naive_utc(moment: datetime) -> datetime:
    """rankmart stores times in UTC without a zone. Some drivers return them with one."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
