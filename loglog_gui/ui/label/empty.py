"""Why a queue has no document to show, and what to do next."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...app.labelling import LabellingState
from ...app.places import Place
from ...engine.analyses.active_learning.decisions import worth_finding
from ...engine.analyses.active_learning.queues import title_of
from ...engine.base.wording import counted
from ...engine.corpus.shaping.targets import LabelSource
from ...engine.labels.annotations import Strategy
from ...engine.labels.snapshot import LabelSnapshot
from .coders import SEND_BACK

Ways = dict[str, Callable[[], object]]


class Empty(NamedTuple):
    title: str
    advice: str
    ways: Ways


def why_empty(
    labelling: LabellingState,
    snapshot: LabelSnapshot,
    export: Callable[[], object],
    describe: Callable[[], object],
    came_from: Strategy,
) -> Empty:
    if labelling.needs_purpose:
        return _purpose(labelling)
    if labelling.is_waiting:
        return _waiting(labelling)
    if labelling.queue is Strategy.DOUBTED:
        empty = _no_doubts(labelling, snapshot)
    elif labelling.queue is Strategy.DISPUTED:
        empty = Empty("No disagreements are left", "Alpha and kappa stay as they were before.", _onwards(labelling))
    elif labelling.queue is Strategy.AGAIN:
        empty = Empty(
            "None is left to read again",
            "",
            _onwards(labelling) if snapshot.is_known[snapshot.draws].all() else _to(labelling, came_from),
        )
    elif snapshot.is_known[snapshot.draws].all():
        empty = _all_labelled(labelling, snapshot, export)
    elif labelling.queue is Strategy.LIKELY and not labelling.sought:
        return _nothing_sought(labelling, snapshot, describe)
    elif labelling.queue is Strategy.SEARCH:
        empty = _no_hits(labelling, _to(labelling, came_from) if came_from is Strategy.LIKELY else _onwards(labelling))
    elif (snapshot.is_by(LabelSource.MODEL) & ~snapshot.is_skipped)[snapshot.draws].any():
        advice = "The rest have the model's labels. Check some of them at random to learn how good those are."
        empty = Empty(
            "Every document has a label", advice, _to(labelling, Strategy.RANDOM) | {"Export labels…": export}
        )
    else:
        empty = Empty("Only skipped documents are left", "", {})
    if snapshot.is_skipped.any():
        return empty._replace(ways={"Bring back the skipped": labelling.labels.bring_back_skipped} | empty.ways)
    return empty


def sample_done(labelling: LabellingState, snapshot: LabelSnapshot, send_back: Callable[[], object]) -> Empty:
    ways: Ways = {SEND_BACK: send_back}
    if snapshot.is_skipped.any():
        ways["Bring back the skipped"] = labelling.labels.bring_back_skipped
    if labelling.queue is Strategy.AGAIN and not snapshot.is_known.all():
        return Empty("None is left to read again", "", _to(labelling, Strategy.RANDOM))
    return Empty(
        "That is the whole sample", "Save your labels, and send that one file to whoever asked for them.", ways
    )


def _purpose(labelling: LabellingState) -> Empty:
    purposes = {"Shares": Strategy.RANDOM, "A classifier": Strategy.USEFUL, "Finding something": Strategy.LIKELY}
    advice = (
        "For shares, documents are drawn at random. A classifier learns fastest from those that it is unsure of. "
        "To find something, the likeliest come first. You can change the queue at any time."
    )
    ways: Ways = {text: partial(labelling.choose_queue, queue) for text, queue in purposes.items()}
    return Empty("What are the labels for?", advice, ways)


def _to(labelling: LabellingState, queue: Strategy) -> Ways:
    return {title_of(queue, labelling.task): partial(labelling.choose_queue, queue)}


def _onwards(labelling: LabellingState) -> Ways:
    if labelling.snapshot and labelling.snapshot.is_known[labelling.snapshot.draws].all():
        return {"Compare models": partial(labelling.session.jump.emit, Place("models"))}
    return _to(labelling, Strategy.USEFUL)


def _waiting(labelling: LabellingState) -> Empty:
    if labelling.queue is Strategy.DOUBTED:
        return Empty("Checking the labels…", "Each document is put to a model that has not seen it.", {})
    if labelling.queue in (Strategy.LIKELY, Strategy.USEFUL):
        return Empty("Ranking the documents…", "The first ranking takes longest.", {})
    return Empty("Searching…", "", {})


def _all_labelled(labelling: LabellingState, snapshot: LabelSnapshot, export: Callable[[], object]) -> Empty:
    title = f"Every {'training ' if len(snapshot.draws) < len(snapshot) else ''}document has a label"
    ways = _to(labelling, Strategy.DOUBTED)
    if snapshot.is_by(LabelSource.FILE)[snapshot.draws].any():
        advice = "Check the labels that a model doubts, or hide them all and start from none."
        return Empty(title, advice, ways | {"Practise without the labels": labelling.practice.start})
    return Empty(title, "Take them away, or check those that a model doubts.", {"Export labels…": export} | ways)


def _no_doubts(labelling: LabellingState, snapshot: LabelSnapshot) -> Empty:
    if labelling.opinions.refusal:
        return Empty("The labels could not be checked", labelling.opinions.refusal, _onwards(labelling))
    if np.count_nonzero(snapshot.class_sizes()) < 2:
        return Empty(
            "Nothing to check yet", f"It takes labelled {snapshot.task.words.two_unlike}.", _onwards(labelling)
        )
    advice = "A model that had not seen them agrees with every label that you have not looked at again."
    return Empty("No doubtful labels are left", advice, _onwards(labelling))


def _nothing_sought(labelling: LabellingState, snapshot: LabelSnapshot, describe: Callable[[], object]) -> Empty:
    noun = snapshot.task.words.one
    if not (proposed := worth_finding(snapshot)):
        return Empty(
            "What are you looking for?",
            "Give your criteria or known papers, or search for one example.",
            {"Give criteria…": describe} | _to(labelling, Strategy.SEARCH),
        )
    advice = "Choose it above. The likeliest documents then come first, and LogLog says when you can stop."
    return Empty(
        f"Which {noun} are you looking for?", advice, {f"Find “{proposed[:40]}”": partial(labelling.seek, proposed)}
    )


def _no_hits(labelling: LabellingState, ways: Ways) -> Empty:
    if labelling.found.refusal:
        return Empty("That search cannot be made", labelling.found.refusal, ways)
    if (found := labelling.found.value) is None:
        advice = "Type a word or phrase above and press Enter. It is the quickest way to a rare class's first examples."
        return Empty("What shall be searched for?", advice, {})
    if not len(found.rows):
        return Empty("No document has that", "Try another word, or a wildcard such as tax*.", ways)
    advice = f"It is in {counted(len(found.rows), 'document')}, all labelled or skipped."
    return Empty("No hits are left", advice, ways)
