"""Which encoder the user asks for, and which one a model or a run had."""

from dataclasses import dataclass

from ..base.settings import Settings, setting

ENGLISH = "english"
ENGLISH_PLUS = "english-plus"
MULTILINGUAL = "multilingual"
TITLES = {
    ENGLISH: "all-MiniLM-L6-v2 (English)",
    ENGLISH_PLUS: "all-MiniLM-L6-v2 with e5-small-v2 (English)",
    MULTILINGUAL: "paraphrase-multilingual-MiniLM-L12-v2",
}
OWN = "own"
POOLINGS = {
    OWN: "The encoder's own",
    "mean": "Mean of the pieces",
    "first": "First piece (CLS)",
    "last": "Last piece",
    "max": "Largest values",
}


@dataclass(frozen=True)
class EncoderSettings(Settings):
    encoder: str = setting(
        "",
        "Encoder",
        "Allow a sentence encoder: english, english-plus, multilingual, a name on Hugging Face, or a folder. "
        "It is downloaded if need be.",
    )
    encoder_pooling: str = setting(
        OWN, "Pooling", "How the encoder's vectors for the pieces of a text become one.", choices=POOLINGS
    )
    encoder_prefix: str = setting(
        "", "Prefix", "Put before each text, if the encoder's makers ask for that. E5 wants “query: ”.", zero="Its own"
    )


@dataclass(frozen=True)
class Identity:
    """All that decides a text's vector, and a name by which to ask for the encoder."""

    name: str  # one of `TITLES`, a name on the hub, or the last part of a folder's path
    sha256: str  # of its network and tokeniser
    pooling: str
    prefix: str
    window: int  # word pieces, with the prefix and the marks at each end
    dimensions: int
    second: int = 0  # how many of them, at the end, are a second network's. That follows its own files.

    @property
    def key(self) -> str:
        """Equal for one encoder under two names."""
        return f"{self.sha256} {self.pooling} {self.window} {self.prefix}"

    @property
    def title(self) -> str:
        return TITLES.get(self.name, self.name)

    @property
    def caption(self) -> str:
        return f"{self.title}, hash {self.sha256[:12]}"
