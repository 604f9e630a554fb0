"""Made-up data for the guide's pictures. A writer of texts to label returns the right answers."""

import csv
import random
import zipfile
from collections import defaultdict

from loglog_gui.engine.base.resources import resource

CODEBOOK = """\
delays: buses that are late or cancelled, long waits, the timetable
fares: the price of a ticket or pass, refunds, paying
comfort: seats, crowding, heat, cold, noise and dirt
"""
COMPLAINTS = {
    "delays": (
        "the bus was late|I waited forty minutes|two buses were cancelled|the timetable means nothing|"
        "we sat in traffic for ages|I missed my connection|nothing turned up|it left before its time"
    ),
    "fares": (
        "the ticket costs too much|the price of my pass went up|I was charged twice|my refund never came|"
        "the card reader would not take my money|a taxi would be cheaper|there is no discount for children"
    ),
    "comfort": (
        "there were no seats|it was far too crowded|the heating was broken|the floor was dirty|"
        "the windows would not open|the engine is so noisy|I had to stand all the way"
    ),
}
OPENINGS = "On Monday|This morning|Last night|Yet again|Twice this week|After the match|At the weekend|As usual"
JOURNEYS = "going to|coming back from|on my way to|travelling home from|heading for"
PLACES = "work|school|the hospital|the station|the market|my sister's|college|the library|the airport|the dentist"
ENDINGS = "Please look into it.|I expected better.|My neighbour says the same.|I may start cycling.|Thank you.|"
ROUTES = {"Airport": (2, 6, 2), "Harbour": (6, 2, 2), "University": (3, 2, 5)}

STUDIES = {
    "include": ("Walking|Exercise|Dance classes|Strength training", "depression|low mood|depressive symptoms"),
    "exclude": (
        "Vitamin D|Sleep|Air pollution|Acupuncture|Diet|Shift work|Statins|Smoking|Income|Exercise",
        "blood pressure|asthma|memory|back pain|bone density|diabetes|hearing loss|falls",
    ),
}
PEOPLE = "older adults|students|nurses|new mothers|veterans|teenagers|carers|office workers|farmers"
COUNTRIES = "Chile|Finland|Ghana|India|Japan|Canada|Spain|Kenya|Poland|Vietnam"
DESIGNS = "randomised trial|pilot trial|controlled study|multicentre trial"
PRESIDENTS = ("Jefferson", "Jackson", "Eisenhower", "Reagan")


def _picker(rng):
    return lambda choices: rng.choice(choices.split("|"))


def write_comments(path, month, count, with_guess=False):
    """Passengers' complaints, of which a chatbot gets one in six wrong."""
    rng = random.Random(month)
    pick, truth, rows = _picker(rng), {}, []
    while len(rows) < count:
        route = rng.choice(list(ROUTES))
        [code] = rng.choices(list(COMPLAINTS), ROUTES[route])
        text = f"{pick(OPENINGS)}, {pick(JOURNEYS)} {pick(PLACES)}, {pick(COMPLAINTS[code])}. {pick(ENDINGS)}".strip()
        if text not in truth:
            truth[text] = code
            guess = "delays" if rng.random() < 0.25 else code
            rows.append([text, route, f"2026-{month:02}-{rng.randint(1, 28):02}", *[guess] * with_guess])
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["comment", "route", "date", *["gpt_label"] * with_guess], *rows])
    return truth


def write_searches(folder):
    """Two databases' exports, which share 40 of 300 references."""
    rng = random.Random(0)
    pick, truth, records = _picker(rng), {}, []
    while len(records) < 300:
        decision = "include" if rng.random() < 0.15 else "exclude"
        cause, effect = map(pick, STUDIES[decision])
        people, country, design = pick(PEOPLE), pick(COUNTRIES), pick(DESIGNS)
        title = f"{cause} and {effect} among {people} in {country}: a {design}"
        abstract = (
            f"We followed {rng.randint(40, 900)} {people} in {country} for {rng.randint(6, 52)} weeks, to learn "
            f"whether {cause.lower()} affects {effect}. Of these, {rng.randint(60, 99)}% completed the {design}. "
            f"Scores for {effect} changed by {rng.randint(2, 30)} points."
        )
        if title not in truth:
            truth[title] = decision
            records.append(f"TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nPY  - {rng.randint(2005, 2025)}\nER  - \n")
    folder.mkdir()
    (folder / "Scopus.ris").write_text("\n".join(records[:190]), encoding="utf-8")
    (folder / "PsycINFO.ris").write_text("\n".join(records[150:]), encoding="utf-8")
    return truth


def write_speeches(known, unknown):
    """The sample's addresses by four presidents. The fourth address of each is the unknown one."""
    speeches = defaultdict(lambda: defaultdict(str))
    with zipfile.ZipFile(resource("sample.zip")) as sample:
        for name in sorted(sample.namelist()):
            date, president, _ = name.rpartition("/")[2].split("_")
            speeches[president.rpartition("-")[2]][date[:4]] += sample.read(name).decode() + "\n"
    known.mkdir()
    unknown.mkdir()
    for letter, president in zip("ABCD", PRESIDENTS, strict=True):
        for place, (year, text) in enumerate(speeches[president].items()):
            path = unknown / f"Speech {letter}.txt" if place == 3 else known / f"{president}_{year}.txt"
            path.write_text(text, encoding="utf-8")
