"""Dates in cells, in columns as a whole, and in the names of files."""

import datetime as dt
from pathlib import PurePath

import pandas as pd
import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st
from reading import read

from driftgraph.errors import InputError
from driftgraph.ingest.dates import date_in_name, parse_date
from driftgraph.ingest.dates.paths import dates_of_paths

WRITTEN = {
    "1850": [1850, 1850.0, "c. 1850", "[1850?]", "1850.", "1850, c1849", "Spring 1850", "1850-00-00", "1,850", "١٨٥٠"],
    "44 BC": ["-44", "44 B.C.", "44 v. Chr.", "15 March 44 BC"],
    "1850-1859": ["1850s", "185-", "[185-?]", "185u"],
    "1810-1860": ["1810–1860", "between 1810 and 1860", "1810-1860?", "1810-60"],
    "1800-1899": ["19th century", "18--"],
    "1699-1700": ["1699/1700", "1699/00", "1699-00"],
    "1712-02-12": ["12 Feb. 1711/12"],
    "1945-08-15": ["昭和20年8月15日", "1945年8月15日(水)", "1945년 8월 15일", "1945. 8. 15."],
    "2020-03": ["2020-03", "March 2020", "03/2020", 202003, "2020 Mar"],
    "2020-Q2": ["2020Q2"],
    "2020-03-04": [
        *("2020-03-04T10:00:00Z", 1583316000, 1583316000123, 1583316000123456789, 43894, 20200304, 20200304101500),
        *("4. März 2020", "March 4th, 2020", "Wed Mar 04 20:19:24 +0000 2020", "4-Mar-20", "mercredi 4 mars 2020"),
        *("4 de março de 2020", "4 марта 2020 г.", "Wed, 04 Mar 2020 10:00:00 GMT", "Mittwoch, 2020-03-04"),
    ],
    "2020-02-04": ["mar. 4 févr. 2020", "mar, 4 feb 2020"],
}


@pytest.mark.parametrize(("value", "label"), [(value, label) for label in WRITTEN for value in WRITTEN[label]])
def test_dates_as_people_write_them(value, label):
    assert parse_date(value).day_first.label == label


@pytest.mark.parametrize(
    "value", ["NA", "n.d.", "0000-00-00", "00/00/0000", "March 20", "10:30", "1399 AH", "AB-1999-7"]
)
def test_what_is_no_date(value):
    assert parse_date(value) is None


@given(
    st.dates(dt.date(1500, 1, 1), dt.date(2030, 1, 1)),
    st.sampled_from(["en", "de", "fr", "es", "pt", "nl", "sv", "fi", "pl", "cs", "hu", "ru", "el", "tr", "hi", "ko"]),
    st.sampled_from(["long", "full"]),
)
def test_a_date_in_words_is_read_in_any_language_or_at_least_its_year(day, language, length):
    is_ambiguous = language in ("pl", "cs")  # their months have the names of other Croatian ones
    label = parse_date(format_date(day, length, language)).either.label
    assert label == day.isoformat() or (is_ambiguous and label == str(day.year))


@given(
    st.dates(dt.date(1000, 1, 1), dt.date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y"]),
)
def test_a_written_date_is_read_back(day, layout):
    assert parse_date(day.strftime(layout)).day_first.label == day.isoformat()


@given(st.text("0123456789-/. :bcsTmay", max_size=14) | st.text(max_size=10) | st.floats() | st.integers())
def test_any_value_is_a_span_or_no_date(value):
    assert all(date.start < date.end for date in (parse_date(value) or ())[:2] if date)


def dates(*values, **options):
    return read([(value, "A text.") for value in values], **options).dates


@given(
    st.lists(st.dates(dt.date(1700, 1, 1), dt.date(2025, 1, 1)), max_size=4), st.sampled_from([1, 10**3, 10**6, 10**9])
)
def test_unix_times_take_their_unit_from_their_column(days, ticks):
    days = sorted([*days, dt.date(1990, 5, 1), dt.date(1999, 5, 1)])
    times = [(day - dt.date(1970, 1, 1)).days * 86_400 * ticks for day in days]
    assert dates(*times, all_dates=True) == [day.isoformat() for day in days]


def test_day_numbers_are_asked_about_unless_they_can_only_be_a_spreadsheets():
    with pytest.raises(InputError, match=r"2000-02-13 for r.*--date-origin"):
        dates(11000, 14610)
    assert dates(1500, 11000, -365, date_origin="r") == ["1969-01-01", "1974-02-09", "2000-02-13"]
    assert dates(11000, 43894) == ["1930-02-11", "2020-03-04"]
    assert dates("1899-05-01", 11000) == ["1899-05-01", "1930-02-11"]


def test_a_column_tells_a_pair_of_years_from_a_month_and_a_stamp_from_a_time():
    assert dates("2004/05", "1998/99") == ["1998-1999", "2004-2005"]
    assert dates("2004/05", "2004/11") == ["2004-05", "2004-11"]
    assert dates("2004-05", "1998-99") == ["1998-1999", "2004-2005"]
    assert dates(201001011200, 201102031230) == ["2010-01-01", "2011-02-03"]


def test_codes_for_unknown_are_years_only_among_such_years():
    assert dates(1850, 1900, 0, -99, 999, 9999) == ["1850", "1900"]
    assert dates(-200, -99, 0, 100) == ["200 BC", "99 BC", "0", "100"]
    assert dates("2015-03-04", "2016-05-06", "1970-01-01", "1900-01-01") == ["2015-03-04", "2016-05-06"]
    assert len(dates("1900-01-01", "2000-01-01", "2010-01-01")) == 3


def test_a_stray_date_is_left_out_and_counted_but_a_thin_beginning_is_kept():
    years = [*range(1950, 2020)] * 2
    found = read([(year, "A text.") for year in (1066, *years, 1935)])
    assert found.dates[:2] == ["1935", "1950"]
    assert found.report.warnings() == [
        "Texts dated far from all others, left out (--all-dates keeps them): 1 (the texts, row 1: 1066)."
    ]
    assert dates(1066, *years, all_dates=True)[0] == "1066"
    assert dates(*[1900] * 50, *[1950] * 50, 2000)[-1] == "2000"


def test_a_frame_of_timestamps_keeps_its_days():
    frame = pd.DataFrame({"date": pd.to_datetime(["1950-05-01 10:00", None]), "text": ["A text.", "Undated."]})
    assert read(frame).dates == ["1950-05-01"]


@pytest.mark.parametrize(
    ("name", "label"),
    [("fic_1893_7021", "1893"), ("KPZ-1998-11-25", "1998-11-25"), ("44bc", "44 BC"), ("speech1990", "1990")],
)
def test_dates_in_names(name, label):
    assert date_in_name(name).label == label


PATHS = {
    "numbered files": {"2001/001.txt": "2001", "2001/002.txt": "2001", "2002/001.txt": "2002", "2002/350.txt": "2002"},
    "serial numbers like years": {"2001/1001.txt": "2001", "2002/letter_1850.txt": "2002"},
    "serial numbers that run through years": {f"doc_{number}.txt": None for number in (7, 850, 1999, 2500)},
    "catalogue numbers": {"84_Monster.txt": None, "1342_Pride.txt": None, "2701_Whale.txt": None, "pg1661.txt": None},
    "numbered folders": {"101/a.txt": None, "102/a.txt": None, "103/a.txt": None},
    "a year and an id": {"fic_1234_1850.txt": "1850", "fic_7021_1893.txt": "1893", "fic_22_1900.txt": "1900"},
    "the year of a release": {"corpus_2019/Emma_1815.txt": "1815", "corpus_2019/Kim_1901.txt": "1901"},
    "finer than the folder": {
        "1850s/a_1853.txt": "1853",
        "1860/1860-02-03.txt": "1860-02-03",
        "1870s/b.txt": "1870-1879",
    },
    "folders of days": {"sn83/1903/11/01/ed-1/ocr.txt": "1903-11-01", "1904/02/a.txt": "1904-02"},
    "the day of a scan": {"1850/scan 2019-03-04.txt": "1850", "1860/scan 2019-03-05.txt": "1860"},
    "early years": {"800.txt": "800", "1100.txt": "1100", "-200.txt": "200 BC"},
    "labelled folders": {"year=1995/doc_1234.txt": "1995", "year=2005/doc_1777.txt": "2005"},
    "a year in a title": {"1984 (1949).txt": "1949"},
    "hashes": {"a3f1990c7be2.txt": None, "IMG_2001.txt": None},
    "one odd name": {"talk_1990.txt": "1990", "talk_2000.txt": "2000", "notes_2.txt": None, "Vol. 3, 1995": "1995"},
}


@pytest.mark.parametrize("kind", PATHS)
def test_a_number_in_a_path_is_a_year_only_if_its_neighbors_agree(kind):
    found = dates_of_paths([PurePath("texts", name) for name in PATHS[kind]])
    assert [each and each.parsed.either.label for each in found] == list(PATHS[kind].values())
