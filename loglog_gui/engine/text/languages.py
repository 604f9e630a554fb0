"""What each language asks of the tokeniser, and which have a stop list, a stemmer or lemmas."""

from dataclasses import dataclass

AUTO = "auto"
NONE = "none"
CHINESE = "chinese"

STOP_LISTS = (
    *("danish", "dutch", "english", "finnish", "french", "german", "hungarian", "italian", "nepali", "norwegian"),
    *("portuguese", "russian", "spanish", "swedish", "turkish"),
)
STEMMERS = (
    *STOP_LISTS,
    *("arabic", "armenian", "basque", "catalan", "greek", "hindi", "indonesian", "irish", "lithuanian", "romanian"),
    *("serbian", "tamil", "yiddish"),
)
LANGUAGES = (*STEMMERS, CHINESE, "hebrew", "japanese", "persian")
# simplemma's, less the experimental ones, and Latin and Ancient Greek, whose data is for non-commercial use only.
_LEMMAS = (
    "albanian:sq arabic:ar armenian:hy asturian:ast bulgarian:bg catalan:ca czech:cs danish:da dutch:nl english:en "
    "esperanto:eo estonian:et finnish:fi french:fr gaelic:gd galician:gl georgian:ka german:de greek:el hebrew:he "
    "hindi:hi hungarian:hu icelandic:is indonesian:id irish:ga italian:it latvian:lv lithuanian:lt luxembourgish:lb "
    "macedonian:mk malay:ms manx:gv norwegian:nb nynorsk:nn persian:fa polish:pl portuguese:pt romanian:ro "
    "russian:ru sami:se serbo-croatian:hbs slovak:sk slovene:sl spanish:es swedish:sv tagalog:tl turkish:tr "
    "ukrainian:uk welsh:cy "
)
LEMMA_CODES = dict(pair.split(":") for pair in _LEMMAS.split())


@dataclass(frozen=True)
class Rules:
    """Saved models rely on these, so a change to any needs a new version of the tokeniser."""

    effect: str = ""  # in words
    dotless_i: bool = False  # I is the capital of ı
    elided: str = ""  # a pattern of the words that an apostrophe ties to the next
    optional_marks: bool = False  # vowel signs, which most texts leave out
    segmented: bool = False


_MARKS = Rules("A word counts the same with and without its vowel marks.", optional_marks=True)
RULES = {
    "arabic": _MARKS,
    "catalan": Rules("l'escola counts as l and escola.", elided="[dlmnst]"),
    CHINESE: Rules("Characters are joined into words by a dictionary.", segmented=True),
    "french": Rules("l'école counts as l and école.", elided="[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu"),
    "hebrew": _MARKS,
    "italian": Rules(
        "dell'arte counts as dell and arte.",
        elided="[cdlmnstv]|(?:a|co|da|de|ne|su|que|be)(?:ll|gl)|gl|(?:alc|ness|ciasc)?un"
        "|quest|quant|tutt|senz|anch|com|cos|dov|mezz|sant|grand|buon",
    ),
    "persian": _MARKS,
    "turkish": Rules("I is the capital of ı, and İ that of i.", dotless_i=True),
}
