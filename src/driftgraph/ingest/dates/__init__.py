"""Reading dates: in cells and attributes (`parsing`, `numbers`, `months`) and in the names of files (`paths`)."""

from driftgraph.ingest.dates.parsing import parse_date
from driftgraph.ingest.dates.paths import date_in_name
from driftgraph.ingest.dates.spans import NO_DATE, Date, Parsed, middle, month_name, year_name, years

__all__ = ["NO_DATE", "Date", "Parsed", "date_in_name", "middle", "month_name", "parse_date", "year_name", "years"]
