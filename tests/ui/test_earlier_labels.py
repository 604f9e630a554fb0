"""Two windows, a moved project, and the list of earlier labels."""

import pytest

from tests.ui.labeller import Labeller, write_posts


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "study").mkdir()
    return write_posts(tmp_path / "study" / "posts.csv")


@pytest.fixture
def window_on(start):
    return lambda path: Labeller(start(), path)


def test_a_second_window_says_it_is_a_copy_and_afterwards_the_two_are_chosen_from_and_merged(window_on, posts):
    first, second = window_on(posts), window_on(posts)
    assert "you have a copy" in second.window.label_news.text.text()
    assert (first.window.windowTitle(), second.window.windowTitle()) == (
        "posts.csv – LogLog",
        "posts.csv (copy) – LogLog",
    )
    first.label(3)
    second.keys("odd\n")
    second.window.workspace.labels.give({5: "odd"})
    both = second.given | first.given
    first.user.quit()
    second.user.quit()

    pile = window_on(posts)
    user, offer = pile.user, pile.window.earlier_offer
    assert (pile.given, offer.text.text().startswith("There are 2 other sets")) == ({}, True)
    user.click("Choose or merge…")
    view = pile.dialog.view
    assert sorted(user.cells(view, "labels")) == [0, 2, 3]
    assert sorted(user.cells(view, "state")) == ["Never saved", "Never saved; in a second window", "Open now"]
    user.pick(view, user.cells(view, "labels").index(3))
    user.click("Use these")
    assert (len(pile.given), offer.isVisible()) == (3, False)

    pile.window.commands["earlier"].trigger()
    user.wait()
    user.pick(pile.dialog.view, user.cells(pile.dialog.view, "labels").index(2))
    assert pile.dialog.effect.text().endswith("Merge adds 1 label. Where they conflict, on 1, the open ones stay.")
    user.click("Merge")
    assert pile.given == both
    assert pile.text not in both
    user.shortcut("Ctrl+Z")
    assert len(pile.given) == 3


def test_after_the_folder_is_renamed_one_click_brings_the_unsaved_labels_back(window_on, posts, tmp_path):
    pile = window_on(posts)
    pile.label(2)
    pile.user.shortcut("Ctrl+S")
    pile.user.name_file(posts.with_name("work"))
    pile.label(2)
    given = pile.given
    pile.user.quit()

    pile = window_on(posts.parent.rename(tmp_path / "renamed") / "work.llproj")
    assert len(pile.given) == 2
    assert "Unsaved labels may belong here: 4 labels of “work.llproj”" in pile.window.earlier_offer.text.text()
    pile.user.click("Use them")
    pile.label(1)
    assert given.items() < pile.given.items()
    assert not pile.window.earlier_offer.isVisible()
