import pytest

from tests.documents import as_pdf, at, pdf_of, read, words

BODIES = ["Otters hunt at dusk", "Herons wait in reeds", "Voles dig long burrows", "Pike lie very still"]


def body(text):
    return at(72, 690, text) + at(72, 676, "and so on")


def reasons(content):
    return " ".join(note.reason for note in read("a.pdf", content).warnings)


def test_what_lies_outside_the_page_is_left_out():
    stream = (
        at(72, 400, "inside")
        + at(72, 900, "above")
        + at(260, 300, "seen" + " " * 12 + "cropped")
        + at(-90, 200, "left")
    )
    assert words("a.pdf", pdf_of([stream], page_keys="/CropBox[0 0 306 792]")) == "inside seen"


@pytest.mark.parametrize(
    "furniture",
    [
        lambda n: at(72, 760, "River Life, volume 7") + at(300, 40, str(n + 41)),
        lambda n: at(72, 760, f"{n + 112} On {['Mud', 'Sand', 'Clay', 'Silt'][n]}"),
        lambda n: at(72, 52, "Draft: do not cite") + at(72, 38, f"Page {n + 1} of 4"),
        lambda n: at(300, 40, ["i", "ii", "iii", "iv"][n]),
    ],
)
def test_running_headers_and_page_numbers_are_left_out_and_reported(furniture):
    content = pdf_of([furniture(n) + body(text) for n, text in enumerate(BODIES)])
    assert words("a.pdf", content) == " ".join(f"{text} and so on" for text in BODIES)
    assert "running headers" in reasons(content)


def test_headings_footnotes_and_repeated_pages_are_no_running_headers():
    pages = [at(72, 760, "Example") * (n % 4 == 0) + body(f"{'xyz' * (n + 1)} text") for n in range(12)]
    assert words("a.pdf", pdf_of(pages)).count("Example") == 3
    noted = [body(text) + at(72, 60, f"{n + 1} See {text[:4]}") for n, text in enumerate(BODIES)]
    assert words("a.pdf", pdf_of(noted)).count("See") == 4
    assert words("a.pdf", as_pdf(*["one line\nand another"] * 3)) == " ".join(["one line and another"] * 3)


def test_an_accent_over_a_letter_is_composed_and_one_beside_it_is_not():
    # As TeX does: the accent, a step back, and the letter.
    stream = "BT /F1 12 Tf 72 700 Td [(ma)-110(\\230)440(nana y gar)-80(\\270)410(con, it\\264s)] TJ ET"
    assert words("a.pdf", pdf_of([stream])) == "mañana y garçon, it´s"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a peer-\nreviewed and a peer-reviewed text", "a peer-reviewed and a peer-reviewed text"),
        ("home-made and hand-\nmade cu-\npboards", "home-made and hand-made cupboards"),
        ("a state-of-\nthe-art ma-\nchine", "a state-of-the-art machine"),
        ("the work-force and work-\nshop, a workshop", "the work-force and workshop, a workshop"),
        ("Ein-\nund Aus-\ngang", "Ein-und Ausgang"),
    ],
)
def test_a_words_own_hyphen_stays(text, expected):
    assert words("a.pdf", as_pdf(text)) == expected


def test_glyphs_with_no_character_are_reported():
    assert "1 glyph stands for no known character" in reasons(pdf_of([body("an o¤ce")], embeddings={"¤": "\ue001"}))
    assert not reasons(pdf_of([body("¤ A bullet")], embeddings={"¤": "\uf0b7"}))


PROSE = "The committee heard seven witnesses during the morning and adjourned until Thursday without any decision"


@pytest.mark.parametrize(
    "spoiled",
    [
        "".join(chr(ord(letter) - 29) if letter != " " else " " for letter in PROSE),  # glyph numbers for letters
        "Комитет заслушал семь свидетелей утром и отложил заседание до четверга".encode("cp1251").decode("cp1252"),
    ],
)
def test_gibberish_is_reported(spoiled):
    [note] = read("a.pdf", as_pdf(spoiled[:50] + "\n" + spoiled[50:])).warnings
    assert "gibberish" in note.reason
    assert note.notable
    assert not reasons(as_pdf(PROSE[:50] + "\n" + PROSE[50:]))
