"""The one reader of dates."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from rankmart.errors import InputError
from rankmart.inputs.dates import read_dates
from rankmart.inputs.table import PLACE, Table


def read(*cells):
    return read_dates(Table("log", pl.DataFrame({"day": cells}).with_row_index(PLACE, 1)), "day")


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-25", "2026/3/25", "20260325", 20260325, "۲۰۲۶-۰۳-۲۵", "20260325143000"),
        *("3/25/2026", "25.03.2026", "25-3-2026 23:59", "3/25/26 11:59:07 PM", "46106", "46106.9"),
        *("25 Mar 2026", "March 25, 2026", "25-Mar-26", "Wed, 25 Mar 2026 10:00:00 GMT"),
        *("2026-03-25T23:59:59.123456Z", "2026-03-25 23:59:59 UTC", "2026-03-25 00:10:00+00"),
        *("2026-03-24T20:00:00-0700", "2026-03-26T03:00:00.5+03:30"),
        "Thu Mar 26 2026 00:30:00 GMT+0100 (Central European Standard Time)",
        *(1774483199, "1774396800.25", 1774483199999, "1774396800000000", 1774396800000000000),
        datetime(2026, 3, 24, 20, tzinfo=ZoneInfo("America/Denver")),
        datetime(2026, 3, 25, 23),
        date(2026, 3, 25),
    ],
)
def test_a_form_with_one_meaning_is_read(written):
    assert read(written, None).to_list() == [date(2026, 3, 25), None]


def test_one_date_shows_the_order_of_the_whole_column():
    assert read("3/4/2026", "3/25/2026")[0] == date(2026, 3, 4)
    assert read("3/4/2026", "25/3/2026")[0] == date(2026, 4, 3)


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["3/4/2026", "3/5/2026"], "two ways"),
        (["25/03/26"], "two ways"),
        (["25/3/2026", "3/26/2026"], "not a complete date"),
        *(
            ([text], "not a complete date")
            for text in ("March 2026", "25 March", "7", "1405-01-05", "2026-02-30", "today")
        ),
        (["2026-03-25 22:00 CST"], "not a complete date"),
    ],
)
def test_any_other_is_refused(cells, problem):
    with pytest.raises(InputError, match=problem):
        read(*cells)
