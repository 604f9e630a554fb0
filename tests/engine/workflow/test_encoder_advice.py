import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.workflow import encoder_advice
from loglog_gui.engine.workflow.encoder_advice import advise
from tests.support import open_dataset, write_folder

ENGLISH = "We were told that the train would be late, and it was."
GERMAN = "Man hat uns gesagt, dass der Zug zu spät kommt, und so war es."
POLISH = "Powiedziano nam, że pociąg się spóźni, i tak też było."


def documents(folder, texts):
    files = {f"{number}.txt": f"{text} {number}" for number, text in enumerate(texts)}
    return open_dataset(write_folder(folder / "texts", files)).corpus.documents


@pytest.mark.parametrize(
    ("texts", "best"),
    [
        ([ENGLISH] * 9 + [GERMAN], "english-plus"),
        (["Where is it?", "It was late"], "english-plus"),
        ([ENGLISH] * 6 + [GERMAN] * 4, "multilingual"),
        ([POLISH] * 3, "multilingual"),
        (["火车晚点了"] * 3, "multilingual"),
    ],
)
def test_the_language_decides(tmp_path, texts, best):
    assert advise(documents(tmp_path, texts), Progress()).best == best


def test_much_english_text_gets_the_quicker_encoder(tmp_path, monkeypatch):
    few, many = (documents(tmp_path / str(count), [ENGLISH] * count) for count in (2, 8))
    seconds = advise(few, Progress()).seconds["english-plus"]
    monkeypatch.setattr(encoder_advice, "PATIENCE", 2 * seconds)
    advice = advise(many, Progress())
    assert (advise(few, Progress()).best, advice.best) == ("english-plus", "english")
    assert advice.seconds["english-plus"] == pytest.approx(4 * seconds)
