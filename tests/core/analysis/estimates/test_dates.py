from datetime import datetime

import pandas as pd
import pytest

import zsc

DAYS = [datetime(2026, month, day, 13, 39, 50) for month in (1, 2, 3) for day in (3, 7, 11, 15, 19, 23)]
MONTHS = {"2026-01": 6, "2026-02": 6, "2026-03": 6}
SERIALS = [(day - datetime(1899, 12, 30)).days for day in DAYS]


def groups(values, name=None):
    labels = ["a"] * len(values)
    found = zsc.audit(labels, labels, by=pd.Series(values, name=name)).groups
    return {name: group.rows for name, group in found.items()}


@pytest.mark.parametrize(
    "form",
    [
        "%B %d, %Y at %I:%M:%S %p Central European Standard Time",
        "%Y/%m/%d %I:%M:%S %p GMT+1",
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a, %d %b %Y %H:%M:%S -0800 (PST)",
        "%A, %d %B %Y",
        "%Y-%m-%dT%H:%M:%S.123+01:00",
        "%Y-%m-%d %H:%M:%S Europe/Berlin",
        "%d/%b/%Y:%H:%M:%S +0000",
        "%H:%M %d/%m/%Y",
        "%d/%m/%y %H:%M",
        "%m-%d-%y",
        "%d.%m.%y",
        "%d.%m.%Y, %H:%M Uhr",
        "%Y%m%d",
        "%d%b%Y",
        "%m/%Y",
        "%Y-%m",
    ],
)
def test_dates_give_their_months(form):
    assert groups([day.strftime(form) for day in DAYS]) == MONTHS


def test_what_is_no_date_among_dates_is_a_group_of_its_own():
    values = [*(f"{day:%d/%m/%Y}" for day in DAYS[1:]), SERIALS[0], "unknown", None]

    assert groups(values) == MONTHS | {"unknown": 1, "(blank)": 1}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/02/2026 10:00", "03/04/2026 11:00"], "day or the month"),
        (["01/02/2026", "13 Jan 2026"], "day or the month"),
        (["13/01/2026", "01/13/2026"], "day or the month"),
        ([f"{day:%y/%m/%d}" for day in DAYS], "which number is the year"),
        (SERIALS, "codes or numbers for dates, here 2026-01-03"),
    ],
)
def test_real_doubt_is_an_error(values, message):
    with pytest.raises(zsc.ZscError, match=message):
        groups(values)


def test_the_columns_name_says_whether_numbers_are_dates():
    assert groups([number + 0.57 for number in SERIALS], "StartDate") == MONTHS
    assert len(groups(SERIALS, "store_id")) == len(groups([f"{day:%Y%m%d}" for day in DAYS], "id")) == 18


@pytest.mark.parametrize(
    "values",
    [
        ["1", "2", "5"],
        ["3.5", "4.5"],
        ["2024", "2025"],
        ["120304", "110203", "10000001"],
        ["45001", "45002"],
        ["1-10", "11-50", "18-24"],
        ["1/5", "4/5"],
        ["May", "March", "Jan", "Sun"],
        ["Q1 2026", "Q2 2026", "Week 3 2026"],
        ["2023-24", "2024-25"],
        ["1-2-3", "2-1-4"],
        ["1.2.10", "10.2.11", "2024.1"],
        ["Site 3", "Site 12"],
        ["09:00", "10:30"],
    ],
)
def test_ordinary_groups_are_not_dates(values):
    assert groups(values) == dict.fromkeys(values, 1)


@pytest.mark.parametrize("values", [["3 mars 2026", "15 mars 2026"], ["2026年1月3日", "2026年1月7日"], SERIALS[:2]])
def test_what_may_be_unread_dates_is_mentioned(values, capsys):
    assert len(groups(values)) == 2
    assert "If they are dates" in capsys.readouterr().err


@pytest.mark.parametrize("each_second", [1, 1000])
def test_unix_times_are_months(each_second):
    stamps = [int((day - datetime(1970, 1, 1)).total_seconds()) * each_second for day in DAYS]

    assert groups(stamps, "created") == MONTHS
