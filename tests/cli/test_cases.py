"""tests/cases holds small inputs that are easily misread, and expected.json their right values."""

import re
import shlex

import pytest

from tests.cases_support import CASES, CASES_FOLDER
from tests.support import refusal, result


@pytest.mark.parametrize("name", sorted(set(CASES) - {"survey.sav"}))
def test_a_case_gives_its_right_value_or_names_the_cause(name):
    case = CASES[name]
    expected = case.get("expect", {})
    flags = case.get("flags", [])
    found = result("inspect", CASES_FOLDER / name, *flags, "--words", ",".join(expected.get("words", "")))
    found["words"] = {word: each["count"] for word, each in found["words"].items()}
    if expected and {key: found[key] for key in expected} == expected:
        return
    assert "or_a_message_matching" in case, found
    assert re.search(case["or_a_message_matching"], " ".join(remark["reason"] for remark in found["remarks"]))


def test_a_format_that_is_not_read_is_refused_by_its_name():
    assert "SPSS" in refusal("inspect", CASES_FOLDER / "survey.sav")


@pytest.mark.parametrize("name", ["html-in-cells.csv", "hashtags-urls.csv", "nexis.html", "two-databases"])
def test_the_flag_that_a_remark_names_undoes_what_was_done(name):
    def counts(*flags):
        found = result("inspect", CASES_FOLDER / name, *flags)
        return found["documents"], found["tokens"]

    remedies = " ".join(each["remedy"] for each in result("inspect", CASES_FOLDER / name)["remarks"])
    assert counts(*shlex.split(re.search(r"\((--.*?)\)", remedies)[1])) != counts()
