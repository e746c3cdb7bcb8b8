"""Reading metadata values as dates, to group them by month or year."""

import re
from collections.abc import Collection

from subjsite.errors import Refusal

AUTO, VALUE, MONTH, YEAR = "auto", "value", "month", "year"
PERIODS = {AUTO: "Automatic", MONTH: "By month", YEAR: "By year", VALUE: "Each value apart"}
MAX_MONTHS = 36
YEAR_FIRST = re.compile(r"\s*([12]\d{3})([-/.])(\d\d?)(?:\2\d\d?(?:[T\s,].*)?)?\s*", re.ASCII)
YEAR_LAST = re.compile(r"\s*(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?:[\s,].*)?", re.ASCII)


def periods_of(values: Collection[str], period: str) -> tuple[str, dict[str, str]]:
    """The period that is used, and for each value that is a date its month or year.

    `auto` takes values for dates if most are, and gives months unless they span over three years or cannot be told.
    """
    dates = {} if period == VALUE else _dates(values)
    if period == VALUE or (period == AUTO and 2 * len(dates) <= len(values)):
        return VALUE, {value: value for value in values}
    if not dates:
        raise Refusal("None of these values is a date such as 2002-05-31 or 31/05/2002.", field="period")
    months = [12 * year + month for year, month in dates.values() if month]
    if period == MONTH and len(months) < len(dates):
        raise Refusal("These dates do not show whether the day or the month is first. Group by year.", field="period")
    if period == MONTH or (period == AUTO and len(months) == len(dates) and max(months) - min(months) < MAX_MONTHS):
        return MONTH, {value: f"{year}-{month:02}" for value, (year, month) in dates.items()}
    return YEAR, {value: str(year) for value, (year, _) in dates.items()}


def _dates(values: Collection[str]) -> dict[str, tuple[int, int | None]]:
    """Year and month. Where the year is last, the month is the one place that never exceeds 12."""
    dates: dict[str, tuple[int, int | None]] = {
        value: (int(found[1]), int(found[3]))
        for value in values
        if (found := YEAR_FIRST.fullmatch(value)) and 1 <= int(found[3]) <= 12
    }
    others = {value: found for value in values if (found := YEAR_LAST.fullmatch(value))}
    places = [place for place in (1, 3) if all(1 <= int(found[place]) <= 12 for found in others.values())]
    return dates | {
        v: (int(found[4]), int(found[places[0]]) if len(places) == 1 else None) for v, found in others.items()
    }
