"""From the names that a user types to the tags that marks hold."""

from ..base.errors import LogLogError
from ..base.tasks import NO_CODE, NOUNS, RATING, SEPARATOR, SEVERAL, codes_in, label_for
from ..base.values import key_of, normalise_value
from ..base.wording import listed
from ..corpus import limits
from ..tasks.ratings import number_in, read_ratings
from ..tasks.task import Task
from .sheet import LabelSheet

MOST_NAME_CHARACTERS = 200


def checked_name(typed: str, task: Task) -> str:
    """Of one class, code or step."""
    name = normalise_value(typed)
    if not 0 < len(name) <= MOST_NAME_CHARACTERS:
        raise LogLogError(f"A {NOUNS[task.kind].one} needs a name, of at most {MOST_NAME_CHARACTERS} characters.")
    if task.kind == SEVERAL and SEPARATOR in name:
        raise LogLogError("A semicolon parts one code from the next, so a code's name cannot have one.")
    if task.kind == SEVERAL and key_of(name) == NO_CODE:
        raise LogLogError(f"“{NO_CODE}” says that no code applies, so it cannot be a code's name.")
    return _checked_step(name, task) if task.kind == RATING else name


def _checked_step(name: str, task: Task) -> str:
    [step] = read_ratings([name], task.scale)
    if task.scale and step not in task.scale:
        raise LogLogError(f"“{name}” is not on the scale, which is {listed(task.scale, 12)}.")
    if not task.scale and not number_in(step):
        raise LogLogError(f"“{name}” is not a number, as the steps of this rating are.")
    return step


class Tagger:
    """A name that nothing has yet gets a new tag, which is added to `names`."""

    def __init__(self, sheet: LabelSheet) -> None:
        self._sheet = sheet
        self.names = dict(sheet.names)
        named = ((sheet.name_of(tag), tag) for tag in reversed(sheet.live_tags))
        outputs = set(sheet.outputs)
        self._tags = {key_of(name): tag for name, tag in named if name in outputs}

    def label_tag(self, typed: str) -> str:
        return label_for(map(self.tag, codes_in(typed))) if self._sheet.scheme.is_several else self.tag(typed)

    def tag(self, typed: str) -> str:
        return self.tag_named(checked_name(typed, self._sheet.task))

    def tag_named(self, name: str) -> str:
        sheet = self._sheet
        if key_of(name) not in self._tags:
            limit = limits.RATING_STEPS if sheet.scheme.is_rating else limits.CLASSES
            if len(self._tags) >= limit:
                raise LogLogError(f"There are already {limit:,} {NOUNS[sheet.task.kind].many}, which is the limit.")
            tag = name
            while tag in self.names or tag in sheet.live_tags or key_of(tag) in sheet.corpus.renamed:
                tag += "'"  # a class that has been renamed still has this tag
            self._tags[key_of(name)] = tag
            self.names[tag] = name
        return self._tags[key_of(name)]
