"""From the names that a user types to the tags that marks hold."""

from ..base.errors import LogLogError
from ..base.values import key_of, normalise_value
from ..tasks.task import Task
from .snapshot import LabelSheet

MOST_NAME_CHARACTERS = 200


def checked_name(typed: str, task: Task) -> str:
    """Of one class, code or step."""
    name = normalise_value(typed)
    if not 0 < len(name) <= MOST_NAME_CHARACTERS:
        raise LogLogError(f"A {task.words.one} needs a name, of at most {MOST_NAME_CHARACTERS} characters.")
    return task.checked_name(name)


class Tagger:
    """A name that nothing has yet gets a new tag, which is added to `names`."""

    def __init__(self, sheet: LabelSheet) -> None:
        self._sheet = sheet
        self.names = dict(sheet.names)
        named = ((sheet.name_of(tag), tag) for tag in reversed(sheet.live_tags))
        outputs = set(sheet.outputs)
        self._tags = {key_of(name): tag for name, tag in named if name in outputs}

    def label_tag(self, typed: str) -> str:
        task = self._sheet.task
        return task.joined(map(self.tag, task.parts(typed))) or self.tag(typed)

    def tag(self, typed: str) -> str:
        return self.tag_named(checked_name(typed, self._sheet.task))

    def tag_named(self, name: str) -> str:
        sheet = self._sheet
        if key_of(name) not in self._tags:
            if len(self._tags) >= (limit := sheet.task.limit):
                raise LogLogError(f"There are already {limit:,} {sheet.task.words.many}, which is the limit.")
            tag = name
            while tag in self.names or tag in sheet.live_tags or key_of(tag) in sheet.corpus.renamed:
                tag += "'"  # a class that has been renamed still has this tag
            self._tags[key_of(name)] = tag
            self.names[tag] = name
        return self._tags[key_of(name)]
