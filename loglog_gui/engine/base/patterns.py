"""Regular expressions that users write, which may be wrong or may never finish.

A search cannot be interrupted or resumed, only given a time limit beforehand. So each gets a moment in this process,
and one that needs longer starts again in a process of its own, which Cancel can end.
"""

import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import regex

from .errors import LogLogError
from .progress import Progress

Span = tuple[int, int]

MOMENT = 0.4  # seconds
MOST_REPEATS = 100_000
TOO_SLOW = "That pattern takes too long. Try a simpler one."

_STRUCTURE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?P<least>\d+)(?:,\d*)?\}|.", re.DOTALL)
_SEARCH_APART = """
import json, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:], pattern, flags, text, seconds = json.load(sys.stdin.buffer)
import regex
try:
    spans = [match.span() for match in regex.finditer(pattern, text, flags, timeout=seconds)]
except (TimeoutError, MemoryError):
    spans = None
print(json.dumps(spans))
"""


def _repeats(pattern: str) -> int:
    """The most copies of any one part. The library writes each out, so a{1000000000} would fill the memory."""
    levels = [1]  # the most within each open group
    last = 1  # and within the part just passed
    for part in _STRUCTURE.finditer(pattern):
        if part["least"]:
            last *= int(part["least"][:12])
        elif part[0] == "(":
            levels.append(last := 1)
        else:
            last = levels.pop() if part[0] == ")" and len(levels) > 1 else 1
        levels[-1] = max(levels[-1], last)
    return max(levels)


@lru_cache(maxsize=16)
def compile_pattern(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    if _repeats(pattern) > MOST_REPEATS:
        raise LogLogError(f"“{pattern}” is past the limit of {MOST_REPEATS:,} repeats. Use + or smaller numbers.")
    try:
        return regex.compile(pattern, flags)
    except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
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


def _spans_apart(pattern: str, flags: int, text: str, progress: Progress) -> list[Span]:
    job = list(map(str, sys.path)), pattern, flags, text, 1 + 2e-5 * len(text)
    request = json.dumps(job, ensure_ascii=False).encode("utf-8", "surrogatepass")
    command = [sys.executable, "-I", "-c", _SEARCH_APART]
    pipe = subprocess.PIPE
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    output: list[bytes] = []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=no_console) as child:
        # On a thread, because `communicate` stops sending its input once it has timed out.
        talk = threading.Thread(target=lambda: output.extend(child.communicate(request)), name="pattern")
        talk.start()
        try:
            while talk.is_alive():
                progress.check()
                talk.join(0.05)
        finally:
            child.kill()
            talk.join()
    if child.returncode:
        raise RuntimeError(f"The search ended with {child.returncode}: {output[1].decode(errors='replace')}")
    if (spans := json.loads(output[0])) is None:
        raise LogLogError(TOO_SLOW)
    return [(start, end) for start, end in spans]


def find_spans(pattern: str, text: str, progress: Progress, flags: int = 0) -> list[Span]:
    """Every match that is not empty, from left to right."""
    progress.check()
    compiled = compile_pattern(pattern, flags)
    spans = None
    with suppress(TimeoutError, MemoryError):
        spans = [match.span() for match in compiled.finditer(text, timeout=MOMENT)]
    if spans is None:
        spans = _spans_apart(pattern, flags, text, progress)
    if compiled.flags & regex.REVERSE:
        spans.reverse()
    return [span for span in spans if span[1] > span[0]]
