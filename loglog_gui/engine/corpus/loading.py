"""From what the user named to a corpus."""

from dataclasses import replace
from pathlib import Path

from ..base.errors import LogLogError, reason_for
from ..base.progress import Progress
from ..base.resources import resource
from ..base.values import key_of
from ..base.wording import counted
from ..runtime.cache import TEXTS
from ..runtime.memory import drain
from .builder import Collection
from .cache import cached_collection
from .duplicates import merge_duplicates
from .fields import name_parts
from .files import PACK_MANIFEST, compose_names, list_files
from .folders import AS_MAIL, add_files, without_own_results
from .report import UNDO, Fix, Remark
from .settings import FILE, MESSAGE, SAMPLE, ImportSettings, Source
from .tables.detection import tables_among
from .tables.following import Precedent
from .tables.labels import apply_labels
from .tables.multiple import add_tables

WAVE = "wave"


def collect(source: Source, progress: Progress, precedent: Precedent | None = None, afresh: bool = False) -> Collection:
    """A large source that has not changed comes from the cache, unless it is wanted `afresh`."""

    def read() -> Collection:
        collection = _collect(source, progress, precedent)
        if source.reading.tidies and any(each.notable and AS_MAIL in each.fixes for each in collection.remarks):
            as_mail = replace(source, reading=source.reading.replace(one_per=MESSAGE))
            collection = _collect(as_mail, progress.part(1, 1), precedent)
            remedy = "To keep their headers and encoding, set “One document per” (--one-per file)."
            undo = (Fix(UNDO, (("one_per", FILE),)),)
            reason = "Its files are read as e-mail: the subject and the decoded body."
            collection.remarks.append(Remark(collection.name, reason, remedy, quiet=True, fixes=undo))
        return collection

    return read() if precedent else cached_collection(source, read, progress, afresh)


def _collect(source: Source, progress: Progress, precedent: Precedent | None) -> Collection:
    collection = Collection("State of the Union" if source.path == SAMPLE else Path(source.path).resolve().name)
    collection.tidies = source.reading.tidies
    _add(collection, source.path, source.reading, False, progress.part(0, 0.6 if source.test else 1), precedent)
    if source.path == SAMPLE:
        speeches, presidents, _ = zip(*map(name_parts, collection.ids), strict=True)
        collection.fields = {"speech": list(speeches), "president": [name.replace("-", " ") for name in presidents]}
        collection.default_group = "speech"
    if source.reading.add:
        _add_waves(collection, source, progress.part(1, 1))
    if source.test:
        first = Precedent(collection.columns, same_settings=True)
        _add(collection, source.test, source.reading, True, progress.part(0.6, 1), first)
    is_to_be_classified = precedent is not None and not precedent.same_settings  # so every row needs its label
    if not is_to_be_classified:
        merge_duplicates(collection, source.reading.merge_duplicates, progress.part(1, 1))
    collection.identities.clear()
    if source.reading.labels:
        apply_labels(collection, Path(source.reading.labels), source.reading, progress.part(1, 1))
    collection.store.finish()
    TEXTS.evict()
    return collection


def _add_waves(collection: Collection, source: Source, progress: Progress) -> None:
    """Their documents keep their ids, unless one is taken."""
    waves = [Path(collection.name).stem] * len(collection.ids)
    for name in source.reading.add:
        start, taken, said = len(collection.ids), set(collection.ids), len(collection.remarks)
        _add(collection, name, source.reading, False, progress, Precedent(collection.columns, same_settings=True))
        stem, used = Path(name).stem, set(map(key_of, set(waves)))
        wave = next(
            each for each in (stem, *(f"{stem} {n}" for n in range(2, len(used) + 2))) if key_of(each) not in used
        )
        waves += [wave] * (len(collection.ids) - start)
        if not taken.isdisjoint(collection.ids[start:]):
            prefix = f"{wave} " if collection.table_columns else f"{wave}/"
            collection.ids[start:] = [prefix + each for each in collection.ids[start:]]
            collection.remarks[said:] = [
                replace(each, path=prefix + each.path) if each.path in taken else each
                for each in collection.remarks[said:]
            ]
    later = list(dict.fromkeys(waves))
    collection.name = f"{later[0]} + {later[1] if len(later) == 2 else f'{len(later) - 1} more'}"
    field = WAVE if WAVE not in map(key_of, collection.fields) else f"loglog {WAVE}"
    collection.fields[field] = waves
    collection.columns = replace(collection.columns, wave=field)
    if collection.table_columns:
        collection.table_columns.append((field, False))


def _add(
    collection: Collection,
    name: str,
    settings: ImportSettings,
    is_test: bool,
    progress: Progress,
    precedent: Precedent | None,
) -> None:
    if not name.strip():
        raise LogLogError("Name a folder, a table or a zip, or say sample.")
    path = resource("sample.zip") if name == SAMPLE else Path(name)
    n_documents_before = len(collection.ids)
    n_remarks_before = len(collection.remarks)
    try:
        with list_files(path, progress, settings.encoding, collection.remarks) as files:
            if any(file.parts == (PACK_MANIFEST,) for file in files):
                raise LogLogError(f"“{path.name}” is a packed project. Its documents are in its folder “data”.")
            if settings.tidies:  # the runs of an older project rest on the order that it had
                compose_names(files)
            wanted = without_own_results(collection, files)
            if tables := tables_among(wanted, settings):
                add_tables(collection, tables, wanted, settings, is_test, progress, precedent)
            else:
                add_files(collection, wanted, settings, is_test, progress)
            drain(files)
    except OSError as error:
        raise LogLogError(f"“{name}” could not be opened: {reason_for(error)}.") from None
    if others := len(collection.ids) - collection.sources.total():
        collection.sources[path.resolve().name] += others
    if len(collection.ids) == n_documents_before:
        skipped = [remark for remark in collection.remarks[n_remarks_before:] if remark.skipped]
        why = ""
        if skipped:
            item = skipped[0]
            why = f" {counted(len(skipped), 'item')} skipped. {item.path}: {item.reason} {item.remedy}"
        raise LogLogError(f"“{path.name or name}” holds no documents.{why.rstrip()}")
