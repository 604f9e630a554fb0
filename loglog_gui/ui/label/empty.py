"""Why a queue has no document to show, and what to do next."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...app.labelling import LoopState
from ...app.places import Place
from ...engine.analyses.active_learning.queues import title_of
from ...engine.base.wording import counted
from ...engine.corpus.shaping.targets import Giver
from ...engine.labels.annotations import Choice
from ...engine.labels.snapshot import LabelSheet

Ways = dict[str, Callable[[], object]]


class Empty(NamedTuple):
    title: str
    advice: str
    ways: Ways


def why_empty(loop: LoopState, sheet: LabelSheet, export: Callable[[], object], came_from: Choice) -> Empty:
    if loop.is_waiting:
        return _waiting(loop)
    if loop.queue is Choice.DOUBTED:
        empty = _no_doubts(loop, sheet)
    elif loop.queue is Choice.DISPUTED:
        empty = Empty("No disagreements are left", "Kappa stays as it was before you settled them.", _onwards(loop))
    elif sheet.is_known[sheet.draws].all():
        empty = _all_labelled(loop, sheet, export)
    elif loop.queue is Choice.LIKELY and not loop.sought:
        return _nothing_sought(loop, sheet)
    elif loop.queue is Choice.SEARCH:
        empty = _no_hits(loop, _to(loop, came_from) if came_from is Choice.LIKELY else _onwards(loop))
    elif (sheet.is_by(Giver.MODEL) & ~sheet.is_skipped)[sheet.draws].any():
        advice = "The rest have the model's labels. Check some of them at random to learn how good those are."
        empty = Empty("Every document has a label", advice, _to(loop, Choice.RANDOM) | {"Export labels…": export})
    else:
        empty = Empty("Only skipped documents are left", "", {})
    if sheet.is_skipped.any():
        return empty._replace(ways={"Bring back the skipped": loop.labels.bring_back_skipped} | empty.ways)
    return empty


def _to(loop: LoopState, queue: Choice) -> Ways:
    return {title_of(queue, loop.task): partial(loop.choose_queue, queue)}


def _onwards(loop: LoopState) -> Ways:
    if loop.sheet and loop.sheet.is_known[loop.sheet.draws].all():
        return {"Compare models": partial(loop.session.jump.emit, Place("models"))}
    return _to(loop, Choice.USEFUL)


def _waiting(loop: LoopState) -> Empty:
    if loop.queue is Choice.DOUBTED:
        return Empty("Checking the labels…", "Each document is put to a model that has not seen it.", {})
    if loop.queue is Choice.LIKELY:
        return Empty("Ranking the documents…", "The first ranking takes longest.", {})
    return Empty("Searching…", "", {})


def _all_labelled(loop: LoopState, sheet: LabelSheet, export: Callable[[], object]) -> Empty:
    title = f"Every {'training ' if len(sheet.draws) < len(sheet) else ''}document has a label"
    ways = _to(loop, Choice.DOUBTED)
    if sheet.is_by(Giver.FILE)[sheet.draws].any():
        advice = "Check the labels that a model doubts, or hide them all and start from none."
        return Empty(title, advice, ways | {"Practise without the labels": loop.practice.start})
    return Empty(title, "Take them away, or check those that a model doubts.", {"Export labels…": export} | ways)


def _no_doubts(loop: LoopState, sheet: LabelSheet) -> Empty:
    if loop.opinions.refusal:
        return Empty("The labels could not be checked", loop.opinions.refusal, _onwards(loop))
    if np.count_nonzero(sheet.class_sizes()) < 2:
        return Empty("Nothing to check yet", f"It takes labelled {sheet.task.words.two_unlike}.", _onwards(loop))
    advice = "A model that had not seen them agrees with every label that you have not looked at again."
    return Empty("No doubtful labels are left", advice, _onwards(loop))


def _nothing_sought(loop: LoopState, sheet: LabelSheet) -> Empty:
    noun = sheet.task.words.one
    if not sheet.outputs:
        return Empty(
            "Find one example first",
            f"Search for a word that it would use, and name its {noun}.",
            _to(loop, Choice.SEARCH),
        )
    rarest = sheet.outputs[int(sheet.output_sizes().argmin())]
    advice = "Choose it above. The likeliest documents then come first, and LogLog says when you can stop."
    return Empty(f"Which {noun} are you looking for?", advice, {f"Find “{rarest[:40]}”": partial(loop.seek, rarest)})


def _no_hits(loop: LoopState, ways: Ways) -> Empty:
    if loop.found.refusal:
        return Empty("That search cannot be made", loop.found.refusal, ways)
    if (found := loop.found.value) is None:
        advice = "Type a word or phrase above and press Enter. It is the quickest way to a rare class's first examples."
        return Empty("What shall be searched for?", advice, {})
    if not len(found.rows):
        return Empty("No document has that", "Try another word, or a wildcard such as tax*.", ways)
    advice = f"It is in {counted(len(found.rows), 'document')}, all labelled or skipped."
    return Empty("No hits are left", advice, ways)
