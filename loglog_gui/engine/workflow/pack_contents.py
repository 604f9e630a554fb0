"""What of a project goes into a pack: its work as it stands, and nothing that the user has deleted."""

from dataclasses import replace
from functools import cache

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.wording import counted, listed
from ..corpus.settings import Source
from ..corpus.shaping.targets import LabelSource, ShapedCorpus
from ..evaluation.run import Run
from ..files.project import Project
from ..files.run_format import owner
from ..labels.annotations import BLANK, Annotation, Key, match_rows
from ..labels.log import Edit, LabelLog
from ..labels.merging import without_history
from ..labels.store import LabelStore
from ..training.model import Model
from .load import remembered_corpus
from .saved_projects import at_present_place
from .work import store_of_run

REMOVED = "(removed)"


def _has_only_words_of(model: Model, corpus: ShapedCorpus, progress: Progress) -> bool:
    words = set(model.count(corpus.documents.texts, progress).stream.words)
    return all(words.issuperset(term.split(" ")) for term in model.terms)


def _without_removed_documents(run: Run, corpus: ShapedCorpus, progress: Progress) -> Run:
    """Its scores say nothing of them. Their names would, and so might a model's vocabulary."""
    present = set(corpus.documents.ids)
    ids = [name if name in present else REMOVED for name in run.comparison.ids]
    models = {index: model for index, model in run.models.items() if _has_only_words_of(model, corpus, progress)}
    return replace(run, comparison=replace(run.comparison, ids=ids), models=models)


def _labels_alone(then: LabelStore, progress: Progress) -> Edit:
    """Only what a run learned from: no note, no model's or other coder's label, and no class that was not in use."""
    annotations = {
        row: Annotation(
            annotation.label,
            annotation.by,
            annotation.chosen,
            skipped=annotation.skipped,
            corrected=annotation.corrected,
            unread=annotation.unread,
        )
        if annotation.by is LabelSource.USER
        else Annotation(skipped=annotation.skipped)
        for row, annotation in then.annotations().items()
    }
    bare = LabelStore(LabelLog(), then.corpus, progress)
    used = {name for name, size in zip(then.snapshot.outputs, then.snapshot.output_sizes(), strict=True) if size}
    bare.apply(bare.edit("", annotations, then.log.names))
    stage = without_history(bare, (), progress)
    names = {tag: name for tag, name in (stage.names or {}).items() if name in used or tag in then.snapshot.file_tags}
    return replace(
        stage,
        annotations={key: replace(annotation, opening="") for key, annotation in stage.annotations.items()},
        names=names,
    )


def _in_turn(stages: list[Edit]) -> tuple[Edit, ...]:
    """Each in place of the one before."""
    edits = []
    before: list[Key] = []
    for stage in stages:
        edits.append(
            replace(stage, annotations=dict.fromkeys(before, BLANK) | dict(stage.annotations), names=stage.names or {})
        )
        before = list(stage.annotations)
    return tuple(edits) if any(edit.annotations or edit.names or edit.codebook for edit in edits) else ()


def contents(project: Project, corpus: ShapedCorpus, progress: Progress) -> tuple[Project, list[str]]:
    """With warnings. In place of the labels' history there are those of each run, so that it can be repeated."""
    source = project.source

    @cache
    def read(otherwise: Source) -> ShapedCorpus | None:
        try:
            return corpus if otherwise == source else remembered_corpus(otherwise, progress)
        except LogLogError:
            return None

    whole = read(replace(source, shape=source.shape.replace(where=(), include=(), exclude=()))) or corpus
    store = LabelStore(LabelLog(project.label_edits), corpus, progress)
    filtered_out = match_rows([store.log.annotations], whole, progress).keys() & store.unmatched.keys()
    names = {*store.snapshot.outputs, *whole.targets.scheme.outputs}

    def has_present_names(run: Run) -> bool:
        """It may have taken its classes from another column."""
        its_corpus = read(at_present_place(run, source))
        return names.union(its_corpus.targets.scheme.outputs if its_corpus else ()).issuperset(run.comparison.outputs)

    current = list(filter(has_present_names, project.runs))
    runs = []
    stages = []
    for run in current:
        its_corpus = read(at_present_place(run, source))
        then = its_corpus and store_of_run(run, project.label_edits, its_corpus, progress)
        runs.append(run if then else _without_removed_documents(run, whole, progress))
        if then and then.log.edits and (its_corpus is not corpus or len(then.log.edits) < len(store.log.edits)):
            stages.append(_labels_alone(then, progress))
    warnings = []
    if lost := len(store.unmatched) - len(filtered_out):
        warnings.append(f"{counted(lost, 'label matches', 'labels match')} no document now, and stayed behind.")
    if behind := [run.title for run in project.runs if run not in current]:
        warnings.append(f"{listed(behind)} stayed behind, for naming a class that has since been renamed or removed.")
    if poorer := [new.title for new, old in zip(runs, current, strict=True) if new.models != old.models]:
        warnings.append(f"Models of {listed(poorer)} know words that the data no longer has, and stayed behind.")
    batch = project.batch
    model = batch.predictions.model if batch and not batch.model_file else None
    if model and not (
        owner(runs, model) or (names.issuperset(model.classes) and _has_only_words_of(model, whole, progress))
    ):
        warnings.append(
            "The predictions stayed behind, as their model has words or classes that the data no longer has."
        )
        batch = None
    edits = _in_turn([*stages, without_history(store, filtered_out, progress)])
    return replace(project, runs=tuple(runs), batch=batch, label_edits=edits), warnings
