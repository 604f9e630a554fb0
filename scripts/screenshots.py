"""Follow the guide in the real window, and retake its pictures: `uv run python -m scripts.screenshots [JOB ...]`."""

import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from loglog_gui.engine.base.resources import resource
from loglog_gui.ui.app import prepare
from loglog_gui.ui.preferences import Preferences
from loglog_gui.ui.window import Window
from scripts import examples
from tests.ui.labeller import Labeller
from tests.ui.user import User

IMAGES = resource("guide/images")
TYPED = (
    "We will protect Medicare and create good jobs for working families, "
    "while our allies stand with us against the Soviet threat."
)


def start(home):
    bot = SimpleNamespace(waitExposed=QTest.qWaitForWindowExposed)
    return User(bot, Window(Preferences(Path(tempfile.mkdtemp(dir=home)))))


def dialog_of(user):
    return [each for each in user.window.findChildren(QDialog) if each.isVisible()][-1]


def picture(user, name, of=None):
    QTest.qWait(300)
    user.wait()
    image = (of or user.window).grab()
    with QPainter(image) as painter:  # an edge, or it would melt into a light page
        painter.setPen(Qt.GlobalColor.gray)
        painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
    image.save(str(IMAGES / f"{name}.png"))


def words(user, home):
    picture(user, "start")
    user.click("Try the sample")
    page = user.window.words
    picture(user, "words")
    user.click(page.distribution.picture)
    picture(user, "figure", dialog_of(user))
    user.click("Cancel", within=dialog_of(user))
    user.type(page.list.search, "tariff", enter=True)
    user.tab(page, "Concordance")
    picture(user, "concordance")
    user.type(page.list.search, "")
    user.choose(page.list.scope, "1946-1989 Cold War")
    user.tab(page, "Keywords")
    picture(user, "keywords")
    user.choose(page.list.scope, "All classes")
    user.tab(page, "Trends")
    user.type(page.list.search, "tariff, terrorism", enter=True)
    picture(user, "trends")
    user.click("Dictionary…")
    dialog = dialog_of(user)
    dialog.editor.setPlainText("Conflict: war, battle*, armed forces\nEconomy: tax*, trade, wages")
    picture(user, "dictionary", dialog)
    user.click("Use it", within=dialog)


def corpus(user, home):
    user.click("Try the sample")
    user.tab(user.page("corpus"), "Themes")
    picture(user, "themes")
    user.sheet()
    picture(user, "settings")


def classifier(user, home):
    user.click("Try the sample")
    page = user.page("models")
    user.click("Train")
    picture(user, "models")
    user.pick(user.tab(page, "Errors").view, 0)
    picture(user, "errors")
    user.click(page.verdict.use)
    user.tab(user.window.results, "One text").editor.setPlainText(TYPED)
    picture(user, "classify")


def open_table(user, path):
    user.drop(path)
    user.click("Open", within=dialog_of(user))
    user.page("label")
    return Labeller(user)


def label(coder, truth, count):
    with coder.user.not_looking():
        for _ in range(count):
            coder.keys(str(coder.labelling.snapshot.classes.index(truth[coder.text]) + 1), wait=False)


def use_codebook(user):
    user.click("Codebook…")
    QApplication.clipboard().setText(examples.CODEBOOK)
    user.click("Paste", within=dialog_of(user))
    user.click("Use it", within=dialog_of(user))


def labelling(user, home):
    truth = examples.write_comments(home / "may.csv", 5, 900)
    user.drop(home / "may.csv")
    picture(user, "table", dialog_of(user))
    user.click("Open", within=dialog_of(user))
    user.page("label")
    coder = Labeller(user)
    use_codebook(user)
    for _ in range(60):
        coder.give(truth[coder.text])
    while not coder.page.document.take.isVisible():
        coder.give(truth[coder.text])
    picture(user, "label")


def shares(user, home):
    truth = examples.write_comments(home / "may.csv", 5, 900)
    coder = open_table(user, home / "may.csv")
    coder.queue("Random")
    use_codebook(user)
    label(coder, truth, 200)
    user.choose(user.page("results").shares.controls.by, "route")
    picture(user, "shares")


def chatbot(user, home):
    truth = examples.write_comments(home / "june.csv", 6, 900, with_guess=True)
    label(open_table(user, home / "june.csv"), truth, 200)
    user.page("results")
    user.click("The model's guess")
    picture(user, "chatbot")


def screening(user, home):
    truth = examples.write_searches(home / "searches")
    user.drop(home / "searches")
    user.page("label")
    user.click("Finding something")
    user.click("Give criteria…")
    dialog_of(user).text.setPlainText("Trials of exercise, such as walking or dance, for depression or low mood")
    user.click("Use it", within=dialog_of(user))
    coder = Labeller(user)

    def decide():
        coder.give(truth[coder.text.partition("\n")[0]])

    for _ in range(70):
        decide()
    picture(user, "screening")
    with user.not_looking():
        while not coder.labelling.hunt.value.search.may_stop:
            decide()
    user.menu(coder.page.outputs.export, "Flow diagram and methods…")
    picture(user, "flow", dialog_of(user))
    user.click("Close", within=dialog_of(user))


def authorship(user, home):
    examples.write_speeches(home / "known", home / "unknown")
    user.drop(home / "known")
    user.click("Use them as classes")
    user.tab(user.page("results"), "Authorship")
    user.click("Choose a folder…")
    user.name_file(home / "unknown")
    picture(user, "authorship")


JOBS = {job.__name__: job for job in (words, corpus, classifier, labelling, shares, chatbot, screening, authorship)}


def main(names):
    app = QApplication([])
    app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare(app, "light")
    for name in names or JOBS:
        with tempfile.TemporaryDirectory() as home:
            user = start(home)
            JOBS[name](user, Path(home))
            user.quit()
            assert not user.crashes, user.crashes


if __name__ == "__main__":
    main(sys.argv[1:])
