"""fastText on a folder's train/ and test/, from the files to the accuracy."""

import json
import random
import re
import sys
import tempfile
from pathlib import Path

import fasttext

from loglog_gui.engine.runtime.executors import cores


def lines(folder):
    paths = sorted(folder.glob("*/*"))
    random.Random(0).shuffle(paths)  # fastText reads in order, and learns little from one class after another
    for path in paths:
        words = re.findall(r"\w+", path.read_text("utf-8", "replace").lower())
        yield f"__label__{path.parent.name} {' '.join(words)}\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for part in ("train", "test"):
            Path(name, part).write_text("".join(lines(Path(sys.argv[1], part))), "utf-8")
        model = fasttext.train_supervised(f"{name}/train", thread=cores(), verbose=0, **json.loads(sys.argv[2]))
        print(model.test(f"{name}/test")[1])
