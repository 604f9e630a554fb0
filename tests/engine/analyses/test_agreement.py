"""Agreement between any number of coders, against the `krippendorff` package."""

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from loglog_gui.engine.analyses.active_learning.agreement import agreement, agreement_record
from loglog_gui.engine.analyses.active_learning.sentences import agreeing
from loglog_gui.engine.analyses.active_learning.tables import labelled_table
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.records import edit_from_json, edit_json
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.merging import merging
from loglog_gui.engine.tasks.names import CLASSES, RATING, SEVERAL, label_for
from tests.labelling_support import give, store_of, with_task
from tests.support import dataset_of

DATASET = dataset_of([f"text {row}" for row in range(60)])
SETS = [label_for(code for bit, code in enumerate("abc") if number >> bit & 1) for number in range(8)]


def coded(kind, names, coders=3):
    """A store, and coders × documents of indexes into `names`, with NaN for a missing label."""
    rng = np.random.default_rng(coders)
    data = np.where(rng.random((coders, 60)) < 0.7, *(rng.integers(len(names), size=n) for n in (60, (coders, 60))))
    data = np.where(rng.random(data.shape) < 0.25, np.nan, data)
    first, *others = ({row: names[int(at)] for row, at in enumerate(each) if at >= 0} for each in data)
    store = store_of(with_task(DATASET, kind))
    give(store, first)
    for number, labels in enumerate(others):
        store.apply(store.importing({f"coder {number}": labels}))
    return store, data


def nominal(data):
    return pytest.approx(krippendorff.alpha(data, level_of_measurement="nominal"))


@pytest.mark.parametrize("coders", [2, 3, 5])
def test_alpha_of_classes_is_the_packages_and_kappa_scikit_learns(coders):
    store, data = coded(CLASSES, "abcd", coders)
    found = agreement(store.snapshot)
    assert found.whole.alpha.value == nominal(data)
    assert found.by_code["c"].alpha.value == nominal(np.where(np.isnan(data), np.nan, data == 2))
    for kappa, other in zip(found.whole.kappas, data[1:], strict=True):
        both = ~np.isnan(data[0] + other)
        assert kappa.value == pytest.approx(cohen_kappa_score(data[0, both], other[both]))


def test_alpha_of_ratings_is_the_packages_interval_alpha():
    steps = np.array([1, 2, 3, 7, np.nan])
    store, data = coded(RATING, "1237")
    expected = krippendorff.alpha(steps[np.nan_to_num(data, nan=4).astype(int)], level_of_measurement="interval")
    assert agreement(store.snapshot).whole.alpha.value == pytest.approx(expected)


def test_alpha_of_codes_is_by_code_and_pooled_and_no_code_counts():
    def differing(one, other, **_):
        return sum((one.astype(int) ^ other.astype(int)) >> bit & 1 for bit in range(3))

    store, data = coded(SEVERAL, SETS)
    found = agreement(store.snapshot)
    assert found.whole.alpha.value == pytest.approx(krippendorff.alpha(data, level_of_measurement=differing))
    assert found.by_code["b"].alpha.value == nominal(data // 2 % 2)


def test_settling_removing_and_importing_again_leave_the_figures_as_they_were():
    store, data = coded(CLASSES, "abcd")
    before = agreement_record(agreement(store.snapshot))
    theirs = {row: "abcd"[int(at)] for row, at in enumerate(data[1]) if at >= 0}
    settled = {row: name for row, name in theirs.items() if data[0, row] >= 0}
    give(store, dict.fromkeys(list(settled)[:20], ""))
    give(store, settled, Strategy.DISPUTED)
    store.apply(store.importing({"coder 0": dict.fromkeys(range(60), "a")}))
    assert agreement_record(agreement(store.snapshot)) != before
    store.apply(store.importing({"coder 0": theirs}))
    assert agreement_record(agreement(store.snapshot)) == before


def test_a_code_that_a_coder_never_had_is_no_disagreement():
    store = store_of(with_task(DATASET, SEVERAL))
    labels = {row: SETS[row % 2] for row in range(20)}
    give(store, labels)
    store.apply(store.importing({"Bo": labels}))
    store.apply(store.adding_class("b"))
    give(store, dict.fromkeys(range(1, 10, 2), "a; b"), Strategy.AGAIN)
    store.apply(store.importing({"Cy": labels | {11: "a; b"} | dict.fromkeys(range(1, 10, 2), "a; b")}))
    give(store, {11: "a; b"}, Strategy.DISPUTED)
    found = agreement(store.snapshot)
    assert (found.whole.alpha.value, found.same.value, found.by_code["b"].given) == (1, 1, [5, 0, 5])
    assert [kappa.value for kappa in found.whole.kappas] == [1, 1]


def test_copies_are_one_unit_and_too_few_units_or_one_answer_get_no_figure():
    store = store_of(dataset_of([f"text {row % 6}" for row in range(60)]))
    give(store, {row: "ab"[row % 2] for row in range(60)})
    store.apply(store.importing({"Bo": {row: "ab"[row % 3 > 0] for row in range(60)}}))
    found = agreement(store.snapshot)
    assert (found.units, agreement_record(found)["alpha_low"]) == (6, None)
    assert "too few" in agreeing(found)
    store.apply(store.importing({"Bo": dict.fromkeys(range(0, 60, 2), "a")}))
    assert agreement(store.snapshot).whole[3:] == (None, [None])


def test_an_old_second_persons_label_opens_and_merges_with_a_named_coders():
    store = store_of(DATASET)
    saved = edit_json(store.giving({0: "a", 1: "b"}, Strategy.BY_HAND))
    saved["marks"][0][3] |= {"second": "a", "first": "b", "reviewed": True}
    ours, theirs = (store_of(DATASET, LabelLog([edit_from_json(saved)])) for _ in range(2))
    theirs.apply(theirs.importing({"Cy": {0: "b"}}))
    ours.apply(merging(ours, theirs.log, Progress()).edit)
    row = next(labelled_table(ours.snapshot, {}, None).records())
    keys = "final_label", "first_label", "coder: Second coder", "coder: Cy"
    assert [row[key] for key in keys] == ["a", "b", "a", "b"]
