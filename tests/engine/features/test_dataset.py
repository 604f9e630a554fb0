"""A change redoes only the stages that follow it, and gives what starting afresh gives."""

import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.features import dataset as module
from loglog_gui.engine.features.dataset import Dataset
from loglog_gui.engine.text import cache as counts_cache
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load_corpus
from tests.support import term_counts, topic_files

TABLE = "text,label,year\n" + "".join(
    f"{text} Caf\u00e9s 12,{name[:3]},{1990 + row % 2}\n" for row, (name, text) in enumerate(topic_files(4).items())
)
NOTHING, COUNTING, EVERYTHING = [], ["count"], ["tokenise", "count"]
CHANGES = {
    "a label": ({"table": TABLE.replace(",sea,", ",sky,", 1)}, NOTHING),
    "a class's name": ({"shape": ShapeSettings(rename=("sea=ocean",))}, NOTHING),
    "the classes": ({"shape": ShapeSettings(class_from="year")}, NOTHING),
    "the groups": ({"shape": ShapeSettings(group="year")}, NOTHING),
    "a text": ({"table": TABLE.replace("ship", "boat", 1)}, EVERYTHING),
    "the passages": ({"shape": ShapeSettings(passage_words=20)}, EVERYTHING),
}
TEXT_CHANGES = {
    "lowercase": (False, COUNTING),
    "strip_accents": (True, COUNTING),
    "numbers": ("drop", COUNTING),
    "stop_list": ("english", COUNTING),
    "stop_words": (("ship",), COUNTING),
    "stem": ("english", COUNTING),
    "ngrams": (2, COUNTING),
    "min_df": (3, NOTHING),
    "max_df": (0.5, NOTHING),
    "max_words": (9, NOTHING),
    "unit": ("characters", EVERYTHING),
    "token_pattern": (r"\S+", EVERYTHING),
    "strip_pattern": ("s.i", EVERYTHING),
    "strip_headers": (True, EVERYTHING),
}
CHANGES |= {name: ({"text": TextSettings(**{name: value})}, redone) for name, (value, redone) in TEXT_CHANGES.items()}


@pytest.mark.parametrize("name", CHANGES)
def test_only_what_follows_a_change_is_redone(tmp_path, monkeypatch, name):
    def build(table=TABLE, shape=None, text=None, earlier=None):
        (tmp_path / "t.csv").write_text(table, encoding="utf-8")
        corpus = load_corpus(Source(str(tmp_path / "t.csv"), shape=shape or ShapeSettings()), Progress())
        return Dataset.build(corpus, text or TextSettings(), Progress(), earlier)

    def noting(stage):
        real = getattr(counts_cache, stage)
        return lambda *arguments: redone.append(stage) or real(*arguments)

    change, expected = CHANGES[name]
    earlier, afresh, redone = build(), build(**change), []
    for stage in EVERYTHING:
        monkeypatch.setattr(counts_cache, stage, noting(stage))
    monkeypatch.setattr(module, "count", counts_cache.count)
    later = build(**change, earlier=earlier)
    assert redone == expected
    assert later.fingerprint == afresh.fingerprint != earlier.fingerprint
    assert term_counts(later) == term_counts(afresh)
