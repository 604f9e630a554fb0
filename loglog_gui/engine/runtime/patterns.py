"""Regular expressions that users write, which may be wrong or may never finish.

A search cannot be interrupted or resumed, only given a time limit beforehand. So each gets a moment in this process,
and one that needs longer starts again in a process of its own, which Cancel can end.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache

import regex

from ..base.errors import LogLogError
from ..base.progress import Progress
from .worker import Crashed, WatchedProcess

Span = tuple[int, int]

MOMENT = 0.4  # seconds
MOST_BYTES = 200 << 20  # of a process that compiles a pattern
FEW_PARTS = 100_000  # which take a small share of that
TOO_SLOW = "That pattern takes too long. Try a simpler one."
_MISTAKES = (regex.error, ValueError, KeyError, RecursionError, OverflowError)


def _most_parts(pattern: str) -> int:
    """The library writes out each repeat that is demanded, so a{1000000000} would fill the memory, as would 30 levels
    of (a+)+. This bound takes all repeats as nested, so that no comment, flag or bracket can mislead it."""
    n_digits = sum(map(str.isdigit, pattern.partition("{")[2]))
    return int(len(pattern) * 10**n_digits * 2 ** pattern.count("+"))


def _try_compiling(pattern: str, flags: int) -> None:
    with suppress(*_MISTAKES):  # which the caller will meet in its turn
        regex.compile(pattern, flags)


@lru_cache(maxsize=16)
def compile_pattern(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    try:
        if _most_parts(pattern) > FEW_PARTS:
            with closing(WatchedProcess()) as worker:
                worker.run(_try_compiling, pattern, int(flags), progress=Progress(), most_bytes=MOST_BYTES)
        return regex.compile(pattern, flags)
    except (MemoryError, Crashed):
        limit = f"{MOST_BYTES >> 20} MB of memory for a pattern"
        raise LogLogError(f"“{pattern}” is past the limit of {limit}. Use fewer or smaller repeats.") from None
    except _MISTAKES as error:
        # Some releases say by a bare KeyError that (?V0) and (?V1) clash.
        reason = "its flags do not go together" if isinstance(error, KeyError) else error
        raise LogLogError(f"“{pattern}” is not a valid pattern: {reason}.") from None


def first_matches(
    pattern: regex.Pattern[str], names: Sequence[str], progress: Progress
) -> Iterator[regex.Match[str] | None]:
    """For each of many short texts, such as words or file names."""
    deadline = time.thread_time() + 3 + 1e-5 * len(names)
    for number, name in enumerate(progress.each(names)):
        try:
            match = pattern.search(name, timeout=MOMENT, concurrent=True)
        except (TimeoutError, MemoryError):
            raise LogLogError(TOO_SLOW) from None
        if number % 8 == 0 and time.thread_time() > deadline:
            raise LogLogError(TOO_SLOW)
        yield match


def _spans(pattern: regex.Pattern[str], text: str, seconds: float) -> list[Span] | None:
    with suppress(TimeoutError, MemoryError):
        return [match.span() for match in pattern.finditer(text, timeout=seconds)]
    return None


def _spans_apart(pattern: str, flags: int, text: str) -> list[Span] | None:
    return _spans(regex.compile(pattern, flags), text, 1 + 2e-5 * len(text))


def find_spans(pattern: str, text: str, progress: Progress, flags: int = 0) -> list[Span]:
    """Every match that is not empty, from left to right."""
    progress.check()
    compiled = compile_pattern(pattern, flags)
    spans = _spans(compiled, text, MOMENT)
    if spans is None:
        with closing(WatchedProcess()) as worker:
            spans = worker.run(_spans_apart, pattern, int(flags), text, progress=progress)
    if spans is None:
        raise LogLogError(TOO_SLOW)
    if compiled.flags & regex.REVERSE:
        spans.reverse()
    return [span for span in spans if span[1] > span[0]]
