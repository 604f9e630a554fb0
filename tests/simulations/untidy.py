"""Work as it is really done: filters, later rows, late codes, skips, blanks, copies, and another model's labels."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from loglog_gui.engine.analyses.shares.settings import ShareSettings
from loglog_gui.engine.analyses.shares.use_case import Unanswered, ask_for_shares
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.classifiers.registry import parse_classifier
from loglog_gui.engine.corpus.shaping.targets import Guesses
from loglog_gui.engine.evaluation.final_models import final_model
from loglog_gui.engine.evaluation.plan import EvaluationSettings
from loglog_gui.engine.evaluation.use_case import compare_classifiers
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.tasks.names import codes_in, label_for
from loglog_gui.engine.tasks.task import Scheme
from loglog_gui.engine.training.pool import Pool
from tests.labelling_support import draw, give, store_of, with_task
from tests.shares_support import posts, without_a_model
from tests.simulations.case import Case
from tests.support import TOPICS, dataset_of

SIZE = 1200
NAMES = tuple(TOPICS)


@cache
def _pile(blank=0.0, first=SIZE):
    """Unlabelled, of which the first third is mostly of the sea and the rest mostly of farms."""
    rng = np.random.default_rng(0)
    is_late = np.arange(SIZE) >= SIZE // 3
    truth = np.array([rng.choice(NAMES, p=(0.6, 0.15, 0.25) if late else (0.1, 0.8, 0.1)) for late in is_late])
    texts = np.where(rng.random(SIZE) < blank, "", posts(truth, rng))
    dataset = dataset_of(texts[:first].tolist(), groups=is_late[:first], grouped=False)
    return dataset, truth[:first], Pool.for_labelling(dataset, Progress())


def _shares(dataset, pool, store, by=""):
    found = ask_for_shares(dataset, ShareSettings(by=by), Progress(), store.snapshot, lambda _: pool)
    return None if isinstance(found, Unanswered) else found.shares


def _misses(shares, name, has):
    if shares is None or np.isnan((found := shares.figures.at(0, shares.scheme.outputs.index(name))).value):
        return None
    return not found.low - 1e-9 <= has.mean() <= found.high + 1e-9


def _widened(by, more, rng):
    """200 labels of a third of the documents. Then a filter is lifted or rows are added, and the queue goes on."""
    (part, _, _), (dataset, truth, pool), seed = _pile(first=SIZE // 3), _pile(), int(rng.integers(2**31))
    store = store_of(dataset, draw(store_of(part, seed=seed), truth, 200).log, seed)
    verdicts = {"share at once": _misses(_shares(dataset, pool, store), "sea", truth == "sea")}
    shares = _shares(dataset, pool, draw(store, truth, more), by)
    verdicts["share"] = _misses(shares, "sea", truth == "sea")
    if by:
        late, early = (np.array([1 + shares.group_names.index(name)]) for name in ("True", "False"))
        change = shares.differences(late, early).at(0, shares.scheme.outputs.index("sea"))
        true_change = (truth[SIZE // 3 :] == "sea").mean() - (truth[: SIZE // 3] == "sea").mean()
        verdicts["change"] = not change.low <= true_change <= change.high
    return verdicts


def _late_code(again, rng):
    """A code is made after 200 of 300 draws. Some of the earlier ones are then read again."""
    dataset, topics, pool = _pile()
    dataset = with_task(dataset, "several")
    truth = np.array([label_for([topic, *["ship"] * ("ship" in text)]) for topic, text in _with_texts(dataset, topics)])
    store = draw(store_of(dataset, seed=int(rng.integers(2**31))), topics, 200)
    store.apply(store.adding_class("ship"))
    draw(draw(store, truth, 100), truth, again, Strategy.AGAIN)
    shares = _shares(dataset, pool, store)
    has = {code: np.array([code in codes_in(label) for label in truth]) for code in ("ship", "sea")}
    return {"the late code": _misses(shares, "ship", has["ship"]), "an early one": _misses(shares, "sea", has["sea"])}


def _with_texts(dataset, labels):
    return zip(labels, dataset.corpus.documents.texts, strict=True)


def _skipping(rng):
    """Half of the draws of one class."""
    dataset, truth, pool = _pile()
    store = store_of(dataset, seed=int(rng.integers(2**31)))
    rows = store.snapshot.draws[:300]
    is_skipped = (truth[rows] == "sky") & (rng.random(len(rows)) < 0.5)
    store.apply(store.skipping(rows[is_skipped].tolist()))
    give(store, {row: truth[row] for row in rows[~is_skipped].tolist()}, Strategy.RANDOM)
    shares = _shares(dataset, pool, store)
    return {"that class": _misses(shares, "sky", truth == "sky"), "another": _misses(shares, "farm", truth == "farm")}


def _blanks(rng):
    dataset, truth, pool = _pile(blank=0.4)
    shares = _shares(dataset, pool, draw(store_of(dataset, seed=int(rng.integers(2**31))), truth, 150))
    has_text = np.array([bool(text) for text in dataset.corpus.documents.texts])
    return {"share of those with text": _misses(shares, "farm", truth[has_text] == "farm")}


@cache
def _guessed():
    """88% right, and nearly all its errors say “farm”."""
    dataset, truth, pool = _pile()
    rng = np.random.default_rng(1)
    guesses = np.where((truth != "farm") & (rng.random(SIZE) < 0.18), "farm", truth)
    guesses = np.where(rng.random(SIZE) < 0.03, rng.choice(NAMES, SIZE), guesses)
    scheme = Scheme(dataset.corpus.targets.task, NAMES)
    corpus = replace(dataset.corpus, guesses=Guesses("gpt", scheme, np.searchsorted(NAMES, guesses)))
    return replace(dataset, corpus=corpus), truth, pool, guesses


def _checking(rng):
    dataset, truth, pool, guesses = _guessed()
    store = draw(store_of(dataset, seed=int(rng.integers(2**31))), truth, 200)
    found = ask_for_shares(dataset, ShareSettings(), Progress(), store.snapshot, lambda _: pool)
    width, alone = (np.ptp(each.figures[1:], axis=0).mean() for each in (found.shares, without_a_model(found.shares)))
    is_right = guesses == truth
    true_scores = {
        "its accuracy": (found.check.accuracy, is_right),
        "its precision": (found.check.precision[0], is_right[guesses == "farm"]),
        "its recall": (found.check.recall[2], is_right[truth == "sky"]),
    }
    return {
        "share": _misses(found.shares, "farm", truth == "farm"),
        **{name: not each.low <= hits.mean() <= each.high for name, (each, hits) in true_scores.items()},
        "less than a quarter narrower": width > 0.75 * alone,
    }


def _copied(texts, labels, share, most, copy, rng):
    """That share of the texts is there up to `most` more times."""
    rows = np.repeat(np.arange(len(texts)), (rng.random(len(texts)) < share) * rng.integers(1, most + 1, len(texts)))
    return dataset_of([*texts, *(copy(texts[row], rng) for row in rows)], [*labels, *labels[rows]])


def _retweet(text, rng):
    return f"RT @user{rng.integers(1000)}: {text} https://t.co/{rng.integers(10**6)}"


def _respaced(text, rng):
    words = text.split()
    words[rng.integers(len(words))] += " "
    return " ".join(words)


def _noisy(count, rng, p=None):
    """Each has rare words of its own, by which a model would know its copies."""
    labels = rng.choice(NAMES, count, p=p)
    texts = [f"{text} {' '.join(f'r{n}' for n in rng.integers(0, 10**5, 4))}" for text in posts(labels, rng, 0.55)]
    return texts, labels


def _model_of(dataset, **goal):
    comparison = compare_classifiers(dataset, [parse_classifier("svm")], EvaluationSettings(**goal), Progress())
    return comparison, comparison.results[0], final_model(dataset, comparison, comparison.results[0], Progress())


def _accuracy_among_copies(copy, rng):
    _, result, model = _model_of(_copied(*_noisy(300, rng), 0.2, 5, copy, rng))
    texts, labels = _noisy(3000, rng)
    stated = result.metrics.accuracy
    return {"accuracy on new texts": not stated.low <= np.mean(model.predict(texts) == labels) <= stated.high}


def _recall_among_copies(rng):
    shares = (0.45, 0.4, 0.15)
    comparison, result, model = _model_of(_copied(*_noisy(400, rng, shares), 0.6, 1, _respaced, rng), find="sky")
    texts, _ = _noisy(1000, rng, (0, 0, 1))
    stated = comparison.figure(result, "recall")
    return {"recall on new texts": not stated.low <= np.mean(np.array(model.predict(texts)) == "sky") <= stated.high}


def _case(situation, run, quick=100, **more):
    return Case(situation, run, quick, full=400, most_errors=0.08, **more)


CASES = (
    _case("A filter is lifted after 200 labels", partial(_widened, "", 40), never_judged=("share at once",)),
    _case("Rows are added after 200 labels", partial(_widened, "group", 100), never_judged=("share at once",)),
    _case("A code is made after 200 of 300 labels", partial(_late_code, 0)),
    _case("The same, with 80 read again", partial(_late_code, 80)),
    _case("Half the draws of one class are skipped", _skipping, quick=40),
    _case("Two texts in five are blank", _blanks),
    _case("Another model's labels, 88% right, with 200 checks", _checking),
    _case("A fifth of the posts are retweeted", partial(_accuracy_among_copies, _retweet), quick=40),
    _case("A fifth have copies that differ by a space", partial(_accuracy_among_copies, _respaced), quick=40),
    _case("Finding 95%, with most records there twice", _recall_among_copies, quick=30),
)
