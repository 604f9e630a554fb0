"""The lessons of the Learn page, each at the step that the user has come to."""

from ..engine.analyses.lessons.classroom import Classroom
from ..engine.analyses.lessons.lessons import FIRST_STEPS, LESSONS, Lesson
from .derived import Derived
from .session import Change, Session


class LessonsState:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.jobs = jobs = session.jobs
        self.room = Derived[Classroom](jobs, "classroom", keeps_refusal=True)
        self.lessons = {name: Derived[Lesson](jobs, f"lesson {name}") for name in LESSONS}
        self._steps: dict[str, int] = dict(FIRST_STEPS)
        session.on(Change.ANY, lambda: self.room.follow(Classroom.of, session.dataset))
        self.room.changed.connect(self._follow)

    def _follow(self) -> None:
        for name, lesson in self.lessons.items():
            lesson.follow(LESSONS[name], self.room.value, self._steps.get(name, 0))

    def go_to(self, name: str, step: int) -> None:
        self._steps[name] = step
        self._follow()
