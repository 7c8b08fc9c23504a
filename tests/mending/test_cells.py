"""Text that holds numbers, dates, errors or spellings of one label, in a file and in a frame."""

import datetime
import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pytest

from fsparity import InputError, read_table, select
from fsparity.api.doors import PLAIN, table_through

pytestmark = pytest.mark.filterwarnings("error")

NAN = np.nan
DAY = 86_400_000


def rules(table):
    return [mend.rule for mend in table.mended]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$67,349", "$950", "-$1,200.50", "($3.25)", "$ -"], [67349, 950, -1200.5, -3.25, 0]),
        (["$67,349", "$950"], [67349, 950]),
        (["$3.459", "$3.199"], [3.459, 3.199]),
        (["12.130 €", "950 €"], [12130, 950]),
        (["1.234,56 €", "-7,50\u00a0€", "€ 12,-"], [1234.56, -7.5, 12]),
        (["£1,000", "£25.5"], [1000, 25.5]),
        (["₹1,23,456", "₹999"], [123456, 999]),
        (["¥1,200", "¥300"], [1200, 300]),
        (["R$ 1.200,00", "R$ 3,10"], [1200, 3.1]),
        (["CHF 1'200.50", "CHF 3"], [1200.5, 3]),
        (["1 200 kr", "35 kr"], [1200, 35]),
        (["100 USD", "12.5 USD"], [100, 12.5]),
        (["$1.2M", "$500K", "$75"], [1.2e6, 5e5, 75]),
        (["8.90%", "-12 %", "0"], [8.9, -12, 0]),
        (["\uff18\uff0e\uff19\uff05", "12%"], [8.9, 12]),
        (["8,9%", "12%"], [8.9, 12]),
        (["(1,234.5)", "17"], [-1234.5, 17]),
        ([f"{at}.5 kg" for at in range(12)], [at + 0.5 for at in range(12)]),
        ([f"{at * at}" for at in range(12)] + ["150+"], [at * at for at in range(12)] + [150]),
    ],
)
def test_amounts_are_numbers(cells, numbers, mend):
    table = mend({"x": cells})
    assert (table.values[:, 0].tolist(), table.levels, rules(table)) == (numbers, {}, ["numbers"])


@pytest.mark.parametrize(
    "gap",
    ["#DIV/0!", "#VALUE!", "#NAME?", "#NV", "#¡REF!", "Err:502", "####", "-nan(ind)", "1.#QNAN", "-", "n.a.", "None"],
)
def test_an_error_cell_is_a_gap(gap, mend):
    table = mend({"x": ["1.5", gap, "2", "3"], "day": ["1970-01-02", "1970-01-03", gap, "1970-01-01"]})
    np.testing.assert_array_equal(table.values, [[1.5, DAY], [NAN, 2 * DAY], [2, NAN], [3, 0]])


def test_among_labels_only_an_error_is_a_gap(mend):
    table = mend({"sign": ["+", "-", "#REF!", "unknown"]}, ["u", "v", "u", "#N/A!"])
    assert (set(table.levels[0]), table.classes) == ({"+", "-", "unknown"}, ("u", "v"))


def test_a_word_can_be_kept_from_being_a_gap(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "1,a\n-,b\n" * 6)
    assert read_table(tmp_path / "a.csv", not_missing="-").levels == {0: ("1", "-")}


@pytest.mark.parametrize(
    "cells",
    [
        ["2", "3", "4", "5more"] * 6,
        ["36 months", "60 months"] * 6,
        ["1st", "2nd", "3rd"] * 6,
        ["10-19", "20-29", "30-39"] * 6,
        ["1.2.3", "1.2.10", "2.0.1"] * 6,
        ["Set 10", "Set 11", "Set 12"] * 6,
        ["may", "jun", "jul"] * 6,
        [*map(str, range(100, 115)), "PC 17", "A/5 211"] * 3,
        [f"{number}{letter}" for number in range(1, 5) for letter in ("", *"abc")] * 3,
    ],
)
def test_labels_that_look_like_numbers_or_dates_stay_labels(cells, mend):
    table = mend({"x": cells})
    assert (set(table.levels[0]), table.mended) == (set(cells), ())


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"{at}.5" for at in range(20)] + ["<0.1"], "has '<0.1' in column 'x', which otherwise holds numbers"),
        ([f"{at}" for at in range(20)] + ["4O"], "has '4O' in column 'x'"),
        ([f"{at}.5" for at in range(20)] + ["refused"] * 30, "has 'refused' in column 'x'"),
        (["$5", "€7"], r"has '€7' in column 'x', which also holds '\$5'"),
        (["0.5", "5%"], "has '5%' in column 'x', which also holds '0.5'"),
        ([f"{at + 1} kg" for at in range(20)] + ["300 g"], "has '300 g' in column 'x', which also holds"),
        (
            [f"2024-01-{at + 1:02}" for at in range(20)] + ["soon"],
            "has 'soon' in column 'x', which otherwise holds dates",
        ),
    ],
)
def test_a_column_that_could_be_read_in_two_ways_stops_until_it_is_declared(cells, message, mend):
    with pytest.raises(InputError, match=f"{message}.*categorical"):
        mend({"x": cells})
    assert set(mend({"x": cells}, categorical=["x"]).levels[0]) == set(cells)


def test_a_word_in_a_row_without_a_label_decides_nothing(mend):
    table = mend({"x": ["1.5", "2.5", "Total"], "z": [1, 2, 3]}, ["u", "v", None])
    np.testing.assert_array_equal(table.values[:, 0], [1.5, 2.5, NAN])


def test_numbers_and_words_as_objects():
    X = np.array([[1, "2.5", b"7"], ["?", " 3 ", b"8"], [2.5, "", b"9"]], object)
    np.testing.assert_array_equal(table_through(PLAIN, X, [0, 1, 0]).values, [[1, 2.5, 7], [NAN, 3, 8], [2.5, NAN, 9]])


MOMENTS = pd.to_datetime(["2023-03-25 13:05", "2021-12-01 00:00", "2024-02-29 09:30"])


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%m-%Y", "%d.%m.%y", "%d-%b-%y"),
        *("%d %B %Y", "%B %d, %Y", "%A, %B %d, %Y", "%d%b%Y", "%Y年%m月%d日", "%Y-%m", "%b-%y", "%B %Y", "%m/%Y"),
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S", "%Y-%m-%d %H:%M:%S UTC"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%a %b %d %H:%M:%S +0000 %Y", "%d/%b/%Y:%H:%M:%S +0000"),
    ],
)
def test_a_date_is_a_time_in_every_spelling(pattern, mend):
    cells = [moment.strftime(pattern) for moment in MOMENTS]
    table = mend({"x": cells})
    moments = [datetime.datetime.strptime(cell, pattern).replace(tzinfo=datetime.UTC) for cell in cells]
    assert (table.values[:, 0].tolist(), table.kind(0)) == ([1000 * each.timestamp() for each in moments], "date")


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["12:00", "6:00 PM", "36:00:00"], [0.5, 0.75, 1.5]),
        (["1970-01-02T03:00+03:00", "2 Jan 1970 13:00 CET", "1970-01-03"], [1, 1.5, 2]),
        (["2. März 1970", "3rd of January 1970", "1970Q2"], [60, 2, 90]),
        (["01/01/1970", "01/02/1970", "01/03/1970", "01/01/1971"], [0, 31, 59, 365]),
        (["9999-12-31", "1970-01-01"], [2_932_896, 0]),
    ],
)
def test_other_times(cells, days, mend):
    assert (mend({"x": cells}).values[:, 0] / DAY).tolist() == days


def test_the_order_of_day_and_month_is_shown_by_another_column_or_asked_for(mend, tmp_path):
    cells = ["02/01/1970", "01/03/1970"]
    with pytest.raises(InputError, match=r"'0./0./1970' in column 'x'.*day or the month comes first"):
        mend({"x": cells})
    assert (mend({"x": cells, "z": ["13/01/1970"] * 2}).values[:, 0] / DAY).tolist() == [1, 59]
    pd.DataFrame({"x": cells, "y": ["u", "v"]}).to_csv(tmp_path / "a.csv", index=False)
    assert (read_table(tmp_path / "a.csv", day_first=False).values[:, 0] / DAY).tolist() == [31, 2]


DAYS = [datetime.date(9999, 12, 31), None, datetime.date(1970, 1, 2)]


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"x": DAYS}),
        pd.DataFrame({"x": np.array(DAYS, "M8[s]")}),
        pd.DataFrame({"x": np.array(DAYS, "M8[us]")}).apply(lambda days: days.dt.tz_localize("UTC")),
        pd.DataFrame({"x": pd.array(DAYS, "date32[pyarrow]")}),
        pd.DataFrame({"x": [day and datetime.datetime(day.year, day.month, day.day) for day in DAYS]}, dtype=object),
        pl.DataFrame({"x": DAYS}),
        np.array(DAYS, "M8[D]")[:, None],
        [[day] for day in DAYS],
    ],
)
def test_a_date_is_a_time_in_every_type(X):
    table = table_through(PLAIN, X, [0, 1, 0])
    np.testing.assert_array_equal(table.values[:, 0] / DAY, [2_932_896, NAN, 1])
    assert table.dates == {0}


def test_dates_that_are_too_many_for_levels_are_times_even_as_a_categorical():
    days = pd.date_range("2020-01-01", periods=40).strftime("%Y-%m-%d")
    table = table_through(PLAIN, pd.DataFrame({"many": days, "few": [*days[:2]] * 20}, dtype="category"), [0, 1] * 20)
    assert (table.kind(0), table.kind(1), table.left_out) == ("date", "nominal", set())


@pytest.mark.parametrize(
    "spellings",
    [
        ["yes", "Yes", "YES", " yes", "yes\u00a0", "yes."],
        ["café", unicodedata.normalize("NFD", "café"), "CAFÉ"],
        ["new york", "New\u00a0York", "new  york"],
        ["no", "No", "NO"],
        ["y", "Y"],
    ],
)
def test_spellings_of_one_label_are_one_label(spellings, mend):
    messy = [cell for spelling in [spellings[0], *spellings] for cell in (spelling, "other")]
    clean = [spellings[0], "other"] * (len(messy) // 2)
    table, expected = mend({"x": messy}, messy[::-1]), mend({"x": clean}, clean[::-1])
    assert (table.levels, table.classes) == (expected.levels, expected.classes)
    assert (table.values.tolist(), table.labels.tolist()) == (expected.values.tolist(), expected.labels.tolist())
    assert [mend[:2] for mend in table.mended] == [("spellings", ("x", "outcome"))]


def test_one_class_may_be_spelled_as_two_numbers(mend):
    assert mend({"x": [1, 2, 3]}, ["1", "0", "1.0"]).n_classes == 2


@pytest.mark.parametrize("cells", [["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"], ["a", "A"]])
def test_genotypes_stay_apart(cells, mend):
    assert set(mend({"x": cells * 2}).levels[0]) == set(cells)


def test_short_codes_that_differ_in_case_stop_until_they_are_declared(mend):
    cells = ["Co", "CO", "Fe"] * 2
    with pytest.raises(InputError, match=r"'x' holds both 'C[oO]' and 'C[oO]'.*categorical"):
        mend({"x": cells})
    assert len(mend({"x": cells}, categorical=["x"]).levels[0]) == 3
    assert mend({"x": range(6)}, cells, target_type="classes").n_classes == 3


def test_a_target_of_amounts_or_dates_is_numeric_only_if_it_looks_continuous(mend):
    assert mend({"x": [0] * 30}, [f"{at}.5%" for at in range(30)]).labels.tolist() == [at + 0.5 for at in range(30)]
    assert mend({"x": [0] * 30}, [f"1970-01-{at + 1:02}" for at in range(30)]).labels[2] == 2 * DAY
    assert mend({"x": [0] * 30}, ["10%", "20%"] * 15).classes == ("10%", "20%")
    assert mend({"x": [0] * 30}, ["2024-01-01", "2024-02-01"] * 15).n_classes == 2


def test_rows_of_the_header_are_no_data(tmp_path):
    names, units, rows = "kind,mass,size,hue\n", ",kg,cm,\n", "u,1.5,2,red\nv,2.5,3,blue\n"
    (tmp_path / "a.csv").write_text(f"{names}{units}{rows}Site two\n\ufeff{names}{units}{rows}Source: invented,,,\n")
    table = read_table(tmp_path / "a.csv", target="kind")
    assert (table.values.tolist(), table.classes) == ([[1.5, 2, 0], [2.5, 3, 1]] * 2, ("u", "v"))


def test_a_basket_that_holds_every_item_is_no_header():
    X = pd.DataFrame({"bread": ["bread", "bread", None, None], "milk": ["milk", None, "milk", None]})
    table = table_through(PLAIN, X, [0, 1, 0, 1])
    assert (table.mended, table.is_labelled.all()) == ((), True)


def test_mending_leaves_the_callers_data_alone():
    X = pd.DataFrame({"cost": ["$1", "$2", "$3", "$4"], "size": [1.0, 2.0, 3.0, 4.0]})
    before = X.copy()
    select(X, ["u", "U ", "v", None], "relieff", target_type="classes")
    pd.testing.assert_frame_equal(X, before)
