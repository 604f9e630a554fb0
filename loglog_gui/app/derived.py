"""Results that are worked out from the open project, off the main thread, and only while somebody wants them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar, TypeVarTuple

from ..engine.base.progress import Progress
from .jobs import JobRunner, RightOfWay
from .signals import Signal

T = TypeVar("T")
Subject = TypeVar("Subject")
Options = TypeVarTuple("Options")


class Wanted:
    """True while anybody is looking. The window ties it to a widget with `while_shown`."""

    def __init__(self) -> None:
        self.changed = Signal[[]]()
        self._by: set[object] = set()

    def __bool__(self) -> bool:
        return bool(self._by)

    def set(self, is_wanted: bool, by: object = None) -> None:
        before = bool(self)
        (self._by.add if is_wanted else self._by.discard)(by)
        if bool(self) != before:
            self.changed.emit()

    def deferred(self, call: Callable[[], object]) -> Callable[[], None]:
        """A listener that makes the call at once, or else a single time when this is next wanted."""
        is_due = False

        def listener() -> None:
            nonlocal is_due
            is_due = not self
            if self:
                call()

        self.changed.connect(lambda: listener() if is_due else None)
        return listener


class Derived(Generic[T]):
    """The value of `work(subject, *options, progress)`, which is worked out again whenever these inputs differ.

    With other options the old value stays on show until the new one is there. With another subject it goes at once.
    """

    def __init__(
        self,
        jobs: JobRunner,
        name: str,
        wanted: Wanted | None = None,
        title: str = "",
        keeps_refusal: bool = False,
        right_of_way: RightOfWay | None = None,
    ) -> None:
        """Work with a `title` can be cancelled in the status bar. A refusal that is not kept goes out as a problem.

        Work that gives way to keys by a `right_of_way` is let finish when its options change, or they would starve it.
        """
        self.changed = Signal[[]]()  # the value or the refusal came or went
        self.arrived = Signal[[]]()  # follows `changed` when one came
        self.wanted = Wanted() if wanted is None else wanted
        self.value: T | None = None
        self.refusal = ""
        self.of: tuple[Any, ...] = ()  # the inputs behind the value or the refusal
        self._jobs = jobs
        self._key = f"{name} {id(self)}"
        self.title = title
        self._keeps_refusal = keeps_refusal
        self._right_of_way = right_of_way
        self.inputs: tuple[Any, ...] = ()  # as they were last stated
        self._work: Callable[[Progress], Any] | None = None
        self.wanted.changed.connect(self._catch_up)

    @property
    def is_current(self) -> bool:
        return bool(self.of) and self.of == self.inputs

    @property
    def running(self) -> bool:
        return self._jobs.running(self._key)

    def follow(
        self, work: Callable[[Subject, *Options, Progress], T | None], subject: Subject | None, *options: *Options
    ) -> None:
        """State the inputs as they are now. Without a subject there is nothing to work out."""
        self._take(work, subject, options, bool(self.wanted))

    def ask(
        self, work: Callable[[Subject, *Options, Progress], T | None], subject: Subject | None, *options: *Options
    ) -> None:
        """For a command, which is answered whether or not it is wanted, and even if the answer is the last one."""
        self._take(work, subject, options, True)
        if self.is_current:
            self._announce()
        else:
            self.start()

    def maker(self) -> Callable[[Progress], T] | None:
        """A call by which another job gets the value for the inputs as they are now."""
        value = self.value
        return (lambda progress: value) if self.is_current and value is not None else self._work

    def clear(self) -> None:
        self._take(None, None, (), False)

    def start(self) -> None:
        """Unless it is done or under way. Work that the user cancelled waits for this, or to be wanted anew."""
        if not (self.is_current or self.running):
            self._run()

    def _take(
        self, work: Callable[..., T | None] | None, subject: object, options: tuple[object, ...], starts: bool
    ) -> None:
        before, self.inputs = self.inputs, () if subject is None else (subject, *options)
        self._work = partial(work, *self.inputs) if work and self.inputs else None
        if self.inputs == before:
            return
        is_same_subject = self.inputs[:1] == before[:1]
        if is_same_subject and self._right_of_way and self.running:
            return
        goes = bool(self.of) and not is_same_subject
        if goes:
            self.value, self.refusal, self.of = None, "", ()
        if starts and self._work and not self.is_current:
            self._run()
        else:
            self._jobs.cancel(self._key)
        if goes:
            self.changed.emit()

    def _catch_up(self) -> None:
        if self.wanted:
            self.start()

    def _run(self) -> None:
        if (work := self._work) is None:
            return
        inputs, right_of_way = self.inputs, self._right_of_way

        def done(value: T | None, refusal: str = "") -> None:
            self.value, self.refusal, self.of = value, refusal, inputs
            self._announce()
            self._catch_up()

        self._jobs.run(
            self._key,
            lambda job: work(right_of_way.yielding(job) if right_of_way else job),
            done,
            self.title,
            partial(done, None) if self._keeps_refusal else None,
        )

    def _announce(self) -> None:
        self.changed.emit()
        self.arrived.emit()
