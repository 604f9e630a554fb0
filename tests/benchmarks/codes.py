"""`compare --task several` as a whole process, on the same documents with 20 codes and with 200."""

import csv
import tempfile
import zlib
from pathlib import Path
from random import Random

from tests.benchmarks.measure import as_first_process, in_turn
from tests.benchmarks.process import LOGLOG

DOCUMENTS = 3000


def write_table(train, path, parts):
    """A document is one to three posts, and has a code for each: its class, in so many parts by its subject."""
    posts, random = sorted(train.glob("*/*")), Random(0)
    random.shuffle(posts)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["text", "codes"])
        for _ in range(DOCUMENTS):
            texts, codes = [], set()
            for post in [posts.pop() for _ in range(random.randint(1, 3))]:
                texts.append(post.read_text("latin-1").partition("Subject: ")[2].removeprefix("Re: "))
                codes.add(f"{post.parent.name} {zlib.crc32(texts[-1].splitlines()[0].encode()) % parts}")
            table.writerow(["\n".join(texts), ";".join(sorted(codes))])


def main(corpus, repeats):
    def comparing(table):
        return lambda: as_first_process(*LOGLOG, "compare", table, "--task", "several", "--json")

    with tempfile.TemporaryDirectory() as name:
        tables = {parts: Path(name, f"{parts}.csv") for parts in (1, 10)}
        for parts, table in tables.items():
            write_table(corpus / "train", table, parts)
        seconds, found = in_turn(repeats, *map(comparing, tables.values()))
    for time, (answer, memory) in zip(seconds, found, strict=True):
        codes = len(answer["results"][0]["classes"])
        print(f"{codes:3} codes {time:7.2f} s   {time / seconds[0]:5.1f}× the time   peak {memory:,.0f} MB")
