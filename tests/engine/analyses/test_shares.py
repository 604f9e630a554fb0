"""Which labels correct the shares, what is said of them, and `loglog shares`."""

import csv

import numpy as np
import pytest

import loglog_gui as ll
from loglog_gui.engine.analyses.shares import cross_fit as cross_fit
from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.tables import documents_behind
from loglog_gui.engine.analyses.shares.use_case import estimate_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from tests.shares_support import keeping_labels, write_partly_labelled
from tests.support import dataset_of, open_dataset, refusal, result, run


@pytest.fixture
def table(tmp_path):
    return tmp_path / "posts.csv"


def shares_of(table, *flags):
    return result("shares", table, *flags, "--random-labels", "yes")


def by_key(records, key="share"):
    return {(each["group"], each.get("class")): each[key] for each in records}


def test_the_command_and_the_api_give_shares_that_hold_the_truth(table):
    truth, ports = write_partly_labelled(table, 120, 600)
    printed = shares_of(table, "--by", "Port")
    assert vars(ll.shares(ll.load_corpus(table), "port", random_labels=True)) == printed
    assert (printed["documents"], printed["labels"], printed["warnings"]) == (600, 120, [])
    assert len(printed["shares"]) == 9
    for each in printed["shares"]:
        own = truth if each["group"] is None else truth[ports == each["group"]]
        assert each["low"] <= (own == each["class"]).mean() <= each["high"]
        assert each["documents"] == len(own)
    shares = by_key(printed["shares"])
    for group in (None, "north", "south"):
        assert sum(shares[group, name] for name in ("farm", "sea", "sky")) == pytest.approx(1)
    [sea] = [each for each in printed["differences"] if each["class"] == "sea"]
    assert sea["difference"] == pytest.approx(shares[sea["group"], "sea"] - shares[sea["other"], "sea"])
    assert sea["clear"] is True
    assert "beyond the margin of error" in printed["findings"][1]


def test_a_fully_labelled_corpus_is_counted_exactly(table):
    truth, ports = write_partly_labelled(table, 300, labels=["1", "2", "5"])
    printed = shares_of(table, "--by", "port", "--task", "rating")
    for key in ("mean", "low", "high", "counted"):
        assert by_key(printed["means"], key)["north", None] == pytest.approx(truth[ports == "north"].astype(int).mean())
    assert by_key(printed["shares"], "high")[None, "5"] == pytest.approx((truth == "5").mean())
    assert (printed["margin"], printed["more_labels"], printed["warnings"]) == (0, 0, [])


def test_unless_told_it_asks_whether_the_labels_were_random(table):
    write_partly_labelled(table)
    assert "60 documents that came with labels" in refusal("shares", table)
    assert "--random-labels yes or no" in refusal("shares", table)
    assert "at least 10 labels drawn at random" in refusal("shares", table, "--random-labels", "no")
    code, out, _ = run("shares", table, "--random-labels", "yes")
    assert code == 0
    assert "Uncorrected" in out
    assert "is biased" in out


@pytest.mark.parametrize(
    ("pick", "sign"),
    [
        (lambda truth, ports: np.flatnonzero(ports == "north")[::3], "spread unevenly over “port”"),
        (lambda truth, ports: [*np.flatnonzero(truth == "sky"), *range(0, 300, 9)], "read differently"),
    ],
)
def test_labels_that_look_picked_give_no_shares_even_if_said_to_be_random(pick, sign, table):
    write_partly_labelled(table, pick(*write_partly_labelled(table, ())))
    assert sign in refusal("shares", table, "--by", "port", "--random-labels", "yes")


def test_the_first_rows_of_a_shuffled_table_are_a_sample(table):
    write_partly_labelled(table, range(60))
    assert "lie together" in " ".join(shares_of(table)["warnings"])


@pytest.mark.parametrize("model", ["", "svm:meaning=corpus"])
def test_no_document_is_scored_by_a_model_that_saw_its_label(model):
    """Each text is a word of its own beside noise, so only a model that had seen the label could give it."""
    rng = np.random.default_rng(0)
    dataset = dataset_of(
        [f"own{row} noise{rng.integers(5)}" for row in range(200)], rng.choice(["a", "b"], 200).tolist()
    )
    partly = keeping_labels(dataset, np.arange(0, 200, 2))
    shares = estimate_shares(partly, ShareSettings(model=model), Progress()).shares
    assert shares.metrics.accuracy.value < 0.65


def test_a_fold_reads_its_labelled_and_unlabelled_documents_alike(table):
    write_partly_labelled(table)
    dataset = open_dataset(table)
    labelled = dataset.corpus.targets.labelled(np.arange(300))
    taught, held_out = labelled[:40], labelled[40:]
    classifier = parse_classifier("svm:meaning=corpus")
    scores = [
        next(cross_fit.classifier_folds(each, classifier, 0, [(taught, held_out)], Progress())).scores
        for each in (dataset, keeping_labels(dataset, taught))
    ]
    assert np.array_equal(*scores)


def test_as_many_more_labels_as_it_asks_for_give_about_the_margin(table):
    write_partly_labelled(table, 80, 1500)
    more = shares_of(table, "--margin", 0.04)["more_labels"]
    write_partly_labelled(table, 80 + more, 1500)
    assert shares_of(table)["margin"] == pytest.approx(0.04, abs=0.012)


def test_a_group_without_labels_has_no_share_and_none_is_below_its_labels(table):
    write_partly_labelled(table, np.arange(0, 300, 2))
    ports = np.array(["north", "south", "north", "south", "north", "north", *["east"] * 294])
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([f"{header},quay", *map(",".join, zip(rows, ports, strict=True))]))
    printed = shares_of(table, "--by", "quay")
    assert by_key(printed["shares"])["south", "sea"] is None
    assert "Too few random labels fall in “south”" in " ".join(printed["warnings"])
    widths = [each["high"] - each["low"] for each in printed["shares"] if each["group"] == "north"]
    assert max(widths) <= 1 / (ports == "north").sum() + 1e-9


def test_dates_are_grouped_and_the_table_is_saved(table, tmp_path):
    write_partly_labelled(table)
    printed = shares_of(table, "--by", "day", "--period", "quarter", "-o", tmp_path / "shares.csv")
    with (tmp_path / "shares.csv").open(encoding="utf-8-sig") as file:
        saved = list(csv.DictReader(file))
    assert len({each["group"] for each in saved}) == 3
    assert [float(each["share"]) for each in saved] == pytest.approx([each["share"] for each in printed["shares"]])
    assert "share_low" in saved[0]
    assert "nowhere" in refusal("shares", table, "--by", "nowhere", "--random-labels", "yes")
    assert "cannot give several" in refusal(
        "shares", table, "--task", "several", "--model", "loglog-nb", "--random-labels", "yes"
    )


def test_the_documents_behind_a_share_are_its_groups_and_come_labelled_first(table):
    truth, ports = write_partly_labelled(table)
    shares = estimate_shares(
        keeping_labels(open_dataset(table), range(300)), ShareSettings(by="port"), Progress()
    ).shares
    listed = documents_behind(shares, 1 + shares.group_names.index("south"), 0)
    by = [listed.column("by").text(row) for row in listed.rows]
    assert set(ports[listed.rows]) == {"south"}
    assert by == sorted(by, reverse=True)
    assert set(truth[listed.rows[: by.count("person")]]) == {"farm"}
    assert len(listed.rows) == round(
        shares.counted[1 + shares.group_names.index("south"), 0] * (ports == "south").sum()
    )


@pytest.mark.parametrize("task", ["classes", "several", "rating"])
@pytest.mark.parametrize("labels", [["1", "1", "1"], ["1", "1", "2"]])
def test_the_barest_labels_give_shares(task, labels, table):
    write_partly_labelled(table, 10, 40, labels)
    printed = shares_of(table, "--task", task, "--by", "day", "--label-column", "label")
    assert 0 < printed["shares"][0]["low"] < printed["shares"][0]["high"] <= 1


def test_a_drift_is_found_that_no_two_periods_show(tmp_path):
    """Each month has 12 labels, of which 4 say yes until June and 8 from July."""
    months = np.arange(2400) % 12
    is_yes = np.arange(2400) // 12 < np.where(months < 6, 4, 8)
    labels = np.where(np.arange(2400) < 144, np.where(is_yes, "yes", "no"), "")
    rows = [f"word{row % 7},{label},2020-{months[row] + 1:02}-{row % 9 + 1:02}" for row, label in enumerate(labels)]
    (tmp_path / "t.csv").write_text("\n".join(["text,label,day", *rows]))
    sentence = shares_of(tmp_path / "t.csv", "--by", "day", "--period", "month")["findings"][1]
    assert "no two clearly differ" in sentence
    assert "before 2020-07" in sentence
    assert sentence.endswith("which is beyond the margin of error.")


def test_keeping_groups_together_does_not_change_shares_from_documents_drawn_singly(table):
    write_partly_labelled(table)
    assert shares_of(table, "--by", "port", "--group", "port") == shares_of(table, "--by", "port")


def test_groups_over_time(table):
    truth, ports = write_partly_labelled(table, 300)
    printed = shares_of(table, "--by", "port", "--over", "day", "--period", "month")
    shares, is_late = by_key(printed["shares"]), np.arange(300) % 6 >= 3
    halves = {
        port: [np.mean(truth[(ports == port) & half] == "sea") for half in (~is_late, is_late)] for port in set(ports)
    }
    port = max(halves, key=lambda each: np.ptp(halves[each]))
    assert f"is {np.mean(truth[ports == 'north'] == 'sea'):.1%} for “north” and" in printed["findings"][1]
    assert (
        "“{}”, where it is {:.1%} before 2020-04 and {:.1%} from".format(port, *halves[port]) in printed["findings"][1]
    )
    assert len(shares) == 3 * (1 + 2 * 6)
    for port in ("north", "south"):
        for month in range(6):
            own = truth[month::6][ports[month::6] == port]
            assert shares[f"{port}, 2020-{month + 1:02}", "sea"] == pytest.approx(np.mean(own == "sea"))


def test_no_finding_rests_on_a_group_of_one(table):
    write_partly_labelled(table, 200, 600)
    with table.open("a", encoding="utf-8") as file:
        file.write("ship harbour,sea,lone,2020-01-15\nwheat plough,farm,lone,2020-06-15\nship,sea,alone,2020-06-15\n")
    shares_of(table, "--by", "port", "--over", "day", "--period", "month", "-o", table.with_name("out.csv"))
    assert "lone" not in shares_of(table, "--by", "port", "--over", "day", "--period", "month")["findings"][1]
    rows = csv.DictReader(table.with_name("out.csv").read_text("utf-8-sig").splitlines())
    assert {row["period"] for row in rows if row["group"] == "lone"} == {"2020-01", "2020-06"}
