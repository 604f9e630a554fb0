"""From the names that a user types to the tags that annotations hold."""

from ..base.errors import LogLogError
from ..base.values import key_of, normalise_value
from ..tasks.task import Task
from .snapshot import LabelSnapshot

MOST_NAME_CHARACTERS = 200


def checked_name(typed: str, task: Task) -> str:
    """Of one class, code or step."""
    name = normalise_value(typed)
    if not 0 < len(name) <= MOST_NAME_CHARACTERS:
        raise LogLogError(f"A {task.words.one} needs a name, of at most {MOST_NAME_CHARACTERS} characters.")
    return task.checked_name(name)


class Tagger:
    """A name that nothing has yet gets a new tag, which is added to `names`."""

    def __init__(self, snapshot: LabelSnapshot) -> None:
        self._snapshot = snapshot
        self.names = dict(snapshot.names)
        named = ((snapshot.name_of(tag), tag) for tag in reversed(snapshot.live_tags))
        outputs = set(snapshot.outputs)
        self._tags = {key_of(name): tag for name, tag in named if name in outputs}

    def label_tag(self, typed: str) -> str:
        task = self._snapshot.task
        return task.joined(map(self.tag, task.parts(typed))) or self.tag(typed)

    def tag(self, typed: str) -> str:
        return self.tag_named(checked_name(typed, self._snapshot.task))

    def tag_named(self, name: str) -> str:
        snapshot = self._snapshot
        if key_of(name) not in self._tags:
            if len(self._tags) >= (limit := snapshot.task.limit):
                raise LogLogError(f"There are already {limit:,} {snapshot.task.words.many}, which is the limit.")
            tag = name
            while tag in self.names or tag in snapshot.live_tags or key_of(tag) in snapshot.corpus.renamed:
                tag += "'"  # a class that has been renamed still has this tag
            self._tags[key_of(name)] = tag
            self.names[tag] = name
        return self._tags[key_of(name)]
