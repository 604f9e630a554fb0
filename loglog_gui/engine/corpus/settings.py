"""How a source is read, and how its documents are then arranged."""

from dataclasses import dataclass, field
from pathlib import Path

from ..base.errors import LogLogError
from ..base.lazy import lazy
from ..base.settings import Settings, Value, setting
from ..runtime.patterns import compile_pattern
from ..tasks.names import CLASSES, NO_CODE
from ..tasks.registry import TASK_TITLES, TASKS, task_of
from ..tasks.task import Task
from .columns import as_setting
from .formats.plain import is_text_encoding

SAMPLE = "sample"
NONE = "none"
AUTO, FILE, LINE, PARAGRAPH, ELEMENT, MESSAGE = "auto", "file", "line", "paragraph", "element", "message"
UNKNOWN, RANDOM, PICKED = "unknown", "yes", "no"
NOT_YET = "unlabelled"
READER = "2"
FIELD_HELP = "A column, name:2 (that part of the file name), name:REGEX, or folder:2 (that level of folder)."


@dataclass(frozen=True)
class ImportSettings(Settings):
    encoding: str = setting(
        "", "Encoding", "Of text files and the names in a zip, such as cp1252 or utf-16-le.", zero="Automatic"
    )
    sheet: str = setting(
        "", "Sheet", "A workbook's sheet, or a list in a JSON file, by name or number.", zero="Automatic"
    )
    separator: str = setting(
        "auto",
        "Separator",
        "What parts the cells of a text table.",
        choices={
            "auto": "Automatic",
            "comma": "Comma",
            "semicolon": "Semicolon",
            "tab": "Tab",
            "bar": "Bar",
            NONE: "None",
        },
    )
    header_row: str = setting("", "Header row", "The row that names the columns, or none.", zero="Automatic")
    first_row: str = setting(
        "", "First row of data", "Rows between the header and this one are not read.", zero="Automatic"
    )
    text_column: str = setting(
        "", "Text column", "By name or number. Several, as in title,abstract, are joined.", zero="Automatic"
    )
    label_column: str = setting(
        "", "Label column", "By name or number, or none. Several, as in food,price, each hold a code.", zero="Automatic"
    )
    labels: str = setting("", "Labels table", "A table of file names and labels, for a folder.")
    file_column: str = setting(
        "", "File names in", "The labels table's column of file names, by name or number.", zero="Automatic"
    )
    one_per: str = setting(
        AUTO,
        "One document per",
        "For files that are not tables. Automatic is the file, or each record of RIS, mbox and the like.",
        choices={AUTO: "Automatic", FILE: "File", LINE: "Line", PARAGRAPH: "Paragraph"}
        | {ELEMENT: "XML element", MESSAGE: "E-mail message"},
    )
    split_at: str = setting(
        "", "Split at", "A regular expression for what stands between the documents of one file.", zero="None"
    )

    merge_duplicates: bool = setting(
        True,
        "Merge duplicates",
        "A reference that was found twice, or a text that several coders had, is one document.",
    )
    reader: str = setting(
        READER,
        "Reader",
        "Version 1 joins, splits, merges and tidies nothing unasked, and may take any column for the labels. "
        "A saved project keeps its own.",
        choices={version: f"Version {version}" for version in "21"},
    )
    add: tuple[str, ...] = setting(
        (), "Added documents", "Later tables or folders, read as the first was. The column “wave” tells them apart."
    )

    def __post_init__(self) -> None:
        for role in ("text_column", "label_column"):
            if isinstance(names := getattr(self, role), list | tuple):  # as a Python program would name several
                object.__setattr__(self, role, as_setting([str(name) for name in names]))
        super().__post_init__()
        if self.split_at:
            compile_pattern(self.split_at)
        if self.encoding and not is_text_encoding(self.encoding):
            raise LogLogError(f"There is no encoding “{self.encoding}”. Try utf-8, cp1252 or utf-16-le.")

    @property
    def tidies(self) -> bool:
        return self.reader == READER

    @lazy
    def splits_text(self) -> bool:
        return bool(self.split_at) or self.one_per in (LINE, PARAGRAPH)


@dataclass(frozen=True)
class ShapeSettings(Settings):
    class_from: str = setting(
        "", "Class from", f"Take the class from here instead; none hides the labels. {FIELD_HELP}"
    )
    group: str = setting(
        "",
        "Keep together by",
        "Documents that share this stay in one fold. By default a mail's thread, or a column whose values each lie "
        f"within one class; or none. {FIELD_HELP}",
    )
    where: tuple[str, ...] = setting(
        (),
        "Keep only",
        "Conditions such as year=1990, source!=blog, year=1900..1950 or date>=2015-02.",
        zero="year=1900..1950, …",
    )
    include: tuple[str, ...] = setting((), "Include", "Keep only these classes.")
    exclude: tuple[str, ...] = setting((), "Exclude", "Leave out these classes.")
    rename: tuple[str, ...] = setting((), "Rename", "old=new pairs. Classes given one name are merged.")
    passage_words: int = setting(
        0,
        "Passage length",
        "Split documents into passages of about this many words. Those of one document stay in one fold.",
        bounds=(0, 10**6),
        zero="Do not split",
    )
    task: str = setting(
        AUTO,
        "Labels are",
        "One class for each document; several labels, in one cell or a column each; or a rating on an ordered scale.",
        choices={AUTO: "Automatic"} | TASK_TITLES,
    )
    scale: tuple[str, ...] = setting((), "Scale", "A rating's steps, lowest first, if they are words.", zero="Numbers")
    empty: str = setting(
        UNKNOWN,
        "Empty means",
        "With several labels each: whether a document with no entry has yet to be labelled, or has no code.",
        choices={UNKNOWN: "Not said", NOT_YET: "Not labelled yet", NO_CODE: "No code applies"},
    )
    literal_labels: bool = setting(
        False,
        "Take labels as written",
        'Otherwise NA, NULL and [] are no label, and ["sea"] or “sea.” is sea.',
    )

    predictions: str = setting(
        "",
        "A model's guess",
        "A column with another model's labels, which are checked and never taken for the truth; or none.",
        zero="By its name",
    )
    random_labels: str = setting(
        UNKNOWN,
        "Random labels",
        "Where only some documents came with labels: whether those were drawn at random.",
        choices={UNKNOWN: "Not said", RANDOM: "Drawn at random", PICKED: "Not drawn at random"},
    )

    @property
    def schema(self) -> dict[str, Value]:
        """The settings that say what the labels are, where they differ from the defaults."""
        return {
            each.name: value for each, value in self.changes() if each.name in ("task", "scale", "empty", "predictions")
        }

    @property
    def kind(self) -> str:
        """Of task. Where labels are seen to be codes or a rating, `recognised` puts that in place of automatic."""
        return CLASSES if self.task == AUTO else self.task

    def unused(self) -> set[str]:
        return {"scale", "empty"} - TASKS[self.kind].settings

    @property
    def as_task(self) -> Task:
        return task_of(self.kind, self.scale)

    @property
    def selection(self) -> str:
        """Which documents are kept, in words. Empty if all are."""
        only, without = TASKS[self.kind].words.selected
        parts = {"only": self.where}
        parts |= {only: (*parts.get(only, ()), *self.include), without: self.exclude}
        return "; ".join(f"{word} {', '.join(names)}" for word, names in parts.items() if names)


@dataclass(frozen=True)
class Source:
    path: str  # or SAMPLE
    test: str = ""
    reading: ImportSettings = field(default_factory=ImportSettings)
    shape: ShapeSettings = field(default_factory=ShapeSettings)

    @property
    def names(self) -> tuple[str, ...]:
        return self.path, self.test, self.reading.labels, *self.reading.add

    @property
    def paths(self) -> list[Path]:
        """The user's files and folders that it is read from."""
        return [Path(name) for name in self.names if name not in ("", SAMPLE)]
