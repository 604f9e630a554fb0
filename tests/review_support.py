"""Three databases' exports of one search. Works 0 to 11 are in RIS, 8 to 19 in CSV, and 10 and 18 to 23 in BibTeX."""

from tests.documents import as_csv
from tests.support import write_folder

SOURCES = {"a.ris": 12, "b.csv": 12, "c.bib": 7}
WORKS = 24


def title(number):
    return f"Study {number:02} of {'tides and currents' if is_relevant(number) else 'barley and ploughs'}"


def abstract(number):
    return f"A {'randomised trial at sea' if is_relevant(number) else 'case report on mice'}, at site s{number}."


def is_relevant(number):
    return number % 4 == 0


def number_of(text):
    return int(text[6:8])


def write_searches(folder):
    ris = "".join(
        f"TY  - JOUR\nT1  - {title(n)}\nAU  - Ames, A.\nAU  - Böhm, B.\nPY  - 2020///\nKW  - salt; fresh\nKW  - sea\n"
        f"water\nAB  - {abstract(n)}\n  © 2020 Example Press.\nDO  - 10.5555/w{n}\n"
        "ZZ  - odd\nN1  - Cited by 3\nER  - \n"
        for n in range(12)
    )
    rows = [[title(n), abstract(n), "Cole C, Dunn DE", 2020, "ebb; flow", f"g{n}", "5-9"] for n in range(8, 20)]
    table = as_csv([["Title", "Abstract", "Authors", "Year", "Author Keywords", "Funding", "Pages"], *rows])
    bibtex = "".join(
        f"@inproceedings{{k{n}, title={{{title(n)}}}, abstract={{{abstract(n)}}}, year=2020, volume=7,"
        " author={Eng, E. and Fay, F.}, keywords={neap, spring}}\n"
        for n in (10, *range(18, 24))
    )
    return write_folder(folder, dict(zip(SOURCES, (ris, table, bibtex), strict=True)))
