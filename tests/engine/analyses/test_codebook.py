"""Codebooks: reading them, keeping them, and what the model makes of them."""

import csv

import numpy as np
import pytest

import loglog_gui
from loglog_gui.engine.analyses.active_learning.queues import Guidance, next_picks
from loglog_gui.engine.analyses.active_learning.ranking import likelihoods, rank
from loglog_gui.engine.analyses.active_learning.use_case import labelling_model
from loglog_gui.engine.analyses.codebook.reading import is_codebook, parse_codebook, read_codebook
from loglog_gui.engine.analyses.codebook.tables import codebook_table
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.evaluation.card import card_lines
from loglog_gui.engine.files.model_files import open_model, save_model
from loglog_gui.engine.files.records import edit_from_json, edit_json
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.merging import merging, without_history
from loglog_gui.engine.labels.overlay import guided_targets
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.tasks.codebook import Code
from loglog_gui.engine.training import prior
from loglog_gui.engine.training.pool import Pool
from loglog_gui.engine.workflow.blind_pack import pack_blind
from loglog_gui.engine.workflow.export import export_table
from tests.encoder_support import SYNONYMS, write_encoder
from tests.support import TOPICS, api_corpus, dataset_of, encoded, refusal, result, topic_files, write_folder

FILES = topic_files(40)
TEXTS, TRUTH = list(FILES.values()), [name.partition("/")[0] for name in FILES]
CODEBOOK = tuple(Code(name, words) for name, words in TOPICS.items())
SHUFFLED = tuple(Code(name, TOPICS[other]) for name, other in zip(TOPICS, ["sea", "sky", "farm"], strict=True))
TWO = (Code("Price", "What it costs, or: value"), Code("Staff", "Waiters; cooks"))


@pytest.mark.parametrize(
    "text",
    [
        "Price: What it costs, or: value\nStaff: Waiters; cooks",
        "Codebook, March\r\n\r\n1. Price – What it costs, or: value\r\n2. Staff - Waiters; cooks\r\n",
        "•\tPrice: What it costs, or: value\n•\tStaff: Waiters; cooks",
        "Code: Price\nDefinition: What it costs, or: value\nCode: Staff\nDefinition: Waiters; cooks",
        "Price\tWhat it costs, or: value\nStaff\tWaiters; cooks",
        "1\tPrice\tWhat it costs, or: value\n2\tStaff\tWaiters; cooks",
        'Price,"What it costs, or: value"\nStaff,Waiters; cooks',
        'Our codes\nDescription\tCode\tLabel\tDo not use for\n"What it costs,\nor: value"\t1\tPrice\tx\n'
        "Waiters; cooks\t2\tStaff\ty",
        "| Code | Definition |\n|---|---|\n| Price | What it costs, or: value |\n| Staff | Waiters; cooks |",
    ],
)
def test_pasted_forms_give_the_same_codes(text):
    assert is_codebook(text)
    assert parse_codebook(text) == TWO


def test_names_alone_examples_and_what_is_only_a_name():
    assert parse_codebook("price\nstaff, slow\n") == (Code("price"), Code("staff, slow"))
    assert parse_codebook('price: cost\nExamples: "dear", "a, b"') == (Code("price", "cost", ("dear", "a, b")),)
    assert not any(map(is_codebook, ["price\n", "Staff: rude", "a, b"]))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_saved_table_reads_back(tmp_path, suffix):
    codebook = (*TWO, Code("Other", "", ("one, two", "three")))
    export_table(codebook_table(codebook), path := tmp_path / f"codes.{suffix}", Progress())
    assert read_codebook(path, Progress()) == codebook


@pytest.fixture(scope="module")
def pool():
    return Pool.for_labelling(dataset_of(TEXTS), Progress())


def store_of(pool, codebook=CODEBOOK, rows=(), truth=TRUTH):
    store = LabelStore(LabelLog(), pool.dataset.corpus, Progress())
    store.apply(store.defining(codebook))
    if len(rows):
        store.apply(store.giving({row: truth[row] for row in rows}, Strategy.BY_HAND))
    return store


def suggested(pool, store):
    return list(map(rank(pool, store.snapshot, Progress()).name, range(len(store.snapshot))))


def accuracy(names):
    return np.mean(np.array(names) == TRUTH)


def test_definitions_follow_renaming_merging_undo_and_files(pool):
    store = store_of(pool, TWO)
    store.apply(store.renaming("Price", "Cost"))
    assert store.snapshot.codebook == (TWO[0]._replace(name="Cost"), TWO[1])
    store.apply(store.renaming("Staff", "Cost"))
    merged = (Code("Cost", "What it costs, or: value / Waiters; cooks"),)
    for edits in (store.log.edits, [without_history(store, (), Progress())]):
        log = LabelLog(edit_from_json(edit_json(edit)) for edit in edits)
        assert LabelStore(log, store.corpus, Progress()).snapshot.codebook == merged
    store.apply(store.defining((Code("cost.", "Money"),)))
    assert store.snapshot.codebook == (Code("Cost", "Money"),)
    store.apply(store.log.undoing())
    assert store.snapshot.codebook == merged
    store.apply(store.removing_class("Cost"))
    store.apply(store.adding_class("Price"))
    assert not store.snapshot.codebook


def test_a_blind_sample_has_the_definitions(pool, tmp_path):
    pack_blind(store_of(pool, TWO).snapshot, pool.dataset.settings, 5, False, tmp_path / "blind.zip", Progress())
    assert loglog_gui.load_corpus(tmp_path / "blind.zip")._work.store.snapshot.codebook == TWO


def test_a_merge_takes_the_definitions_that_only_they_changed(pool):
    ours = store_of(pool, TWO)
    theirs = LabelStore(LabelLog(ours.log.edits), ours.corpus, Progress())
    ours.apply(ours.defining((Code("Price", "ours"), TWO[1])))
    theirs.apply(theirs.defining((Code("Price", "theirs"), Code("Staff", "new"), Code("Noise", "loud"))))
    ours.apply(merging(ours, theirs.log, Progress()).edit)
    assert ours.snapshot.codebook == (Code("Price", "ours"), Code("Staff", "new"), Code("Noise", "loud"))


def test_suggestions_begin_at_the_first_document_and_labels_overrule_wrong_definitions(pool):
    store = store_of(pool)
    assert accuracy(suggested(pool, store)) > 0.85
    picks = next_picks(Strategy.USEFUL, store.snapshot, Guidance(rank(pool, store.snapshot, Progress())), 8)
    assert [pick.chosen for pick in picks] == 2 * [*3 * [Strategy.USEFUL], Strategy.RANDOM]
    assert accuracy(suggested(pool, store_of(pool, SHUFFLED))) < 0.3
    rows = range(0, 120, 4)
    without = accuracy(suggested(pool, store_of(pool, (), rows)))
    assert accuracy(suggested(pool, store_of(pool, SHUFFLED, rows))) > without - 0.04
    assert accuracy(suggested(pool, store_of(pool, CODEBOOK, rows))) > without


def test_leaving_one_out_agrees_with_fitting_again(pool, monkeypatch):
    rows = np.arange(0, 120, 10)
    targets = guided_targets(store_of(pool, CODEBOOK, rows).snapshot)
    has = targets.scheme.members[targets.labels[rows]]
    start, seen = pool.prior(targets, Progress()), []
    monkeypatch.setattr(prior, "_trust", lambda task, evidence, has, usual: seen.append(evidence) or usual)
    start.weigh(pool.X[rows], pool.block[rows], rows, has)
    features = np.hstack([pool.X.toarray(), pool.block, np.ones((120, 1))])
    for place, row in enumerate(rows):
        others, theirs = np.delete(rows, place), np.delete(has, place, axis=0)
        ridge = np.linalg.lstsq(
            np.vstack([features[others], prior.RIDGE**0.5 * np.eye(features.shape[1])]),
            np.vstack([2.0 * theirs - 1, np.zeros((features.shape[1], 3))]),
            rcond=None,
        )[0]
        assert seen[0][0, place] == pytest.approx(features[row] @ ridge, abs=1e-3)
        likeness = start.weigh(pool.X[others], pool.block[others], others, theirs)[1] @ (pool.block[row] - start.origin)
        assert seen[0][2, place] == pytest.approx(start.scales[1] * (likeness - likeness.mean()), abs=1e-3)


def test_held_out_labels_reach_no_fit(pool):
    rows = np.arange(0, 120, 4)
    lies = [name if row % 8 else "sky" for row, name in enumerate(TRUTH)]
    splits = [(rows[1::2], rows[::2])]
    scores = [
        next(
            pool.out_of_fold(guided_targets(store_of(pool, CODEBOOK, rows, truth).snapshot), splits, Progress())
        ).scores
        for truth in (TRUTH, lies)
    ]
    assert np.array_equal(*scores)


def test_the_queue_looks_for_a_code_that_has_no_example_and_a_search_starts_from_its_definition(pool):
    snapshot = store_of(pool, CODEBOOK, range(0, 80, 5)).snapshot
    ranking = rank(pool, snapshot, Progress())
    [(row, name)] = ranking.wanted.items()
    assert name == TRUTH[row] == "sky"
    assert (row, Strategy.USEFUL) in next_picks(Strategy.USEFUL, snapshot, Guidance(ranking), 1)
    scores = likelihoods(Pool.for_finding(pool.dataset, Progress()), store_of(pool).snapshot, 1, Progress())
    assert {TRUTH[row] for row in np.argsort(-scores)[:10]} == {"sea"}


@pytest.mark.parametrize("task", ["classes", "several"])
@pytest.mark.parametrize("has_encoder", [False, True])
def test_the_exported_model_is_the_one_that_suggests(tmp_path, task, has_encoder):
    """The encoder's codebook has no word of the corpus. Nobody has given “sky”."""
    dataset = dataset_of(TEXTS, task=task)
    dataset = encoded(dataset, write_encoder(tmp_path / "encoder")) if has_encoder else dataset
    pool = Pool.for_labelling(dataset, Progress())
    codebook = tuple(Code(*each) for each in (SYNONYMS if has_encoder else TOPICS).items())
    assert accuracy(suggested(pool, store_of(pool, codebook))) > 0.5
    for rows in ([0], [0, 1, 2], [0, 1, 2, 41, 42, 43]):
        names = suggested(pool, store := store_of(pool, codebook, rows))
        assert sum("sky" in name for name in names[80:]) > 20
    save_model(labelling_model(dataset, pool, store.snapshot, Progress()), tmp_path / "m.loglog")
    model = open_model(tmp_path / "m.loglog")
    assert model.predict(TEXTS) == names
    assert f"sky: {codebook[2].definition}" in card_lines(model)["Codebook"]


def test_a_first_pass_is_the_models_and_claims_nothing(tmp_path):
    codes = "".join(f"{name};{words}\n" for name, words in TOPICS.items())
    write_folder(tmp_path, {"a.csv": "\n".join(["text", *TEXTS]), "codes.csv": codes, "de.txt": "eins: xx\nzwei: yy"})
    command = "labels", tmp_path / "a.csv", "--codebook"
    assert "Nothing is known" in result(*command, tmp_path / "codes.csv", "-o", tmp_path / "out.csv")["warnings"][-1]
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {(row["given_by"], row["can_score"]) for row in rows} == {("model", "no")}
    assert accuracy([row["final_label"] for row in rows]) > 0.85
    assert "none of the codebook's words" in refusal(*command, tmp_path / "de.txt", "-o", tmp_path / "out.csv")
    refusal(*command, tmp_path / "codes.csv", "-o", tmp_path / "codes.csv")
    with pytest.raises(LogLogError):
        loglog_gui.labels(api_corpus(dataset_of(TEXTS)), tmp_path / "codes.csv", codebook=tmp_path / "codes.csv")
    assert (tmp_path / "codes.csv").read_text() == codes


def test_simulation_and_shares_take_a_codebook():
    first = loglog_gui.simulate(api_corpus(dataset_of(TEXTS, TRUTH)), budget=4, codebook=TOPICS).curve[0]
    assert first.labels == 0
    assert first.accuracy > 0.8
    corpus = api_corpus(dataset_of(TEXTS, [name * (row % 10 == 0) for row, name in enumerate(TRUTH)]))
    plain, guided = (loglog_gui.shares(corpus, random_labels=True, codebook=each) for each in (None, TOPICS))
    assert guided.margin < plain.margin
    assert all(each["low"] < 1 / 3 < each["high"] for each in guided.shares)
