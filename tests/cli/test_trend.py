"""`trend`, and the ranges of `--where`."""

import pytest
from scipy import stats

from loglog_gui import api
from tests.support import refusal, result, write_folder

YEARS = range(1895, 1925)


def table(tmp_path, rows, header="text,kind,when"):
    return write_folder(tmp_path, {"t.csv": "\n".join([header, *rows])}) / "t.csv"


def dated(tmp_path, spelled=str):
    """Each year has a text of 100 words, with “war” (year − 1895) times."""
    texts = (" ".join(["war"] * (year - 1895) + ["calm"] * (1995 - year)) for year in YEARS)
    return table(
        tmp_path, [f'{text},{"ab"[year % 2]},"{spelled(year)}"' for text, year in zip(texts, YEARS, strict=True)]
    )


def rates(*arguments):
    return {(each["word"], each["value"]): each["per_million"] for each in result("trend", *arguments)["points"]}


@pytest.mark.parametrize("spelled", [str, "{}-03-14".format, "14/03/{}".format, "March 14, {}".format, "{}.0".format])
def test_decades_however_the_dates_are_spelled(tmp_path, spelled):
    found = rates(dated(tmp_path, spelled), "--by", "WHEN", "--period", "decade", "--words", "war")
    assert found == pytest.approx(
        {("war", f"{decade}s"): mean * 1e4 for decade, mean in ((1890, 2), (1900, 9.5), (1910, 19.5), (1920, 27))}
    )


def test_each_year_a_class_a_phrase_and_alternatives(tmp_path):
    path = dated(tmp_path)
    assert rates(path, "--by", "when", "--words", "War") == {("War", str(year)): (year - 1895) * 1e4 for year in YEARS}
    by_class = rates(path, "--label-column", "kind", "--by", "class", "--words", "war calm,war|calm")
    assert by_class == rates(path, "--label-column", "kind", "--by", "kind", "--words", "war calm,war|calm")
    assert by_class == pytest.approx(
        {("war calm", "a"): 1e4, ("war calm", "b"): 1e4 * 14 / 15, ("war|calm", "a"): 1e6, ("war|calm", "b"): 1e6}
    )
    assert (
        api.trend(api.load_corpus(path), "when", ["war"]).points
        == result("trend", path, "--by", "when", "--words", "war")["points"]
    )


def test_many_numbers_fall_into_bands(tmp_path):
    path = table(
        tmp_path,
        [f"{'old' if age >= 50 else 'young'} person here now,a,{age}.5" for age in range(20, 80)] + ["x y,a,n/a"],
    )
    found = rates(path, "--by", "when", "--words", "old")
    assert list(found.values()) == [0] * 6 + [250_000] * 6 + [0]
    assert [value for _, value in found][::6] == ["20 to under 25", "50 to under 55", "(no number)"]


def test_even_counts_get_the_poisson_interval_and_a_burst_a_wider_one(tmp_path):
    rows = [
        f"{'even ' * 2}{'burst ' * (20 if n == 0 else 0)}{f'x{n} ' * (78 if n == 0 else 98)},a,{group}"
        for group in (1, 2)
        for n in range(10)
    ]
    even, _, burst, _ = result("trend", table(tmp_path, rows), "--by", "when", "--words", "even,burst")["points"]
    assert even["per_million"] == burst["per_million"] == 20_000
    assert (even["low"], even["high"]) == pytest.approx(stats.chi2.ppf([0.025, 0.975], [40, 42]) / 2 * 1000)
    assert burst["low"] < 1000 < 100_000 < burst["high"]


def test_what_cannot_be_followed_is_said(tmp_path):
    path = dated(tmp_path)
    found = result("trend", path, "--by", "when", "--words", "peace,:)")
    assert {each["word"] for each in found["points"]} == {"peace"}
    assert ["peace" in found["warnings"][0], ":)" in found["warnings"][1]] == [True, True]
    assert "no column “yr”" in refusal("trend", path, "--by", "yr", "--words", "war")
    assert "Name the words" in refusal("trend", path, "--by", "when")
    assert "across" in refusal("trend", path, "--words", "war")


@pytest.mark.parametrize("spelled", [str, "{}-03-14 10:30".format, "14.3.{}".format])
@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("when=1900..1909", 10),
        ("when = 1900 to 1909", 10),
        ("when=1900–1909", 10),
        ("when!=1900-1909", 20),
        ("when>=1900,when<1903", 3),
        ("when ≤ 1900", 6),
        ("when>1900", 24),
        ("when=1895..1896,when=1920..1999,kind=a", 4),
    ],
)
def test_ranges_in_keep_only(tmp_path, spelled, where, kept):
    assert result("inspect", dated(tmp_path, spelled), "--label-column", "none", "--where", where)["documents"] == kept


def test_a_range_is_as_fine_as_its_ends_and_says_what_it_cannot_place(tmp_path):
    path = table(
        tmp_path,
        [f"some words here,a,{when}" for when in ("2015-01-31", "2015-02-01", "2015-02-28", "2015-03-01", "soon")],
    )
    found = result("inspect", path, "--where", "when=2015-02..Feb 2015")
    assert found["documents"] == 2
    assert any("“soon”" in each["reason"] for each in found["remarks"])
    assert result("inspect", path, "--where", "when>2015-02-01")["documents"] == 2
    assert "both ways" in refusal("inspect", path, "--where", "when>1/2/2015")
    assert "must be numbers" in refusal("inspect", path, "--label-column", "none", "--where", "kind>b")


def test_a_value_that_looks_like_a_range_is_still_a_value(tmp_path):
    path = table(
        tmp_path, ["some words here,a,1914-1918", "more words here,a,1915", "other words here,b,<18"], "text,a<b,when"
    )
    for where, kept in ("when=1914-1918", 1), ("when=<18", 1), ("a<b=a", 2):
        assert result("inspect", path, "--label-column", "none", "--where", where)["documents"] == kept


def test_a_group_with_very_little_text_is_named(tmp_path):
    rows = [f"{'war calm ' * words},a,{year}" for year, words in {2001: 3, 2002: 400, 2003: 300}.items()]
    found = result("trend", table(tmp_path, rows), "--by", "when", "--words", "war")
    assert [each for each in found["warnings"] if "little" in each] == [
        "Too little text to say much, at under 1,000 words: “2001”."
    ]
