"""What the user is told differently under each task. The defaults are for classes; `{}` takes a name or figure."""

from dataclasses import dataclass, field

from .names import ACCURACY, BALANCED, FIND

GOALS = {ACCURACY: "Most documents right", BALANCED: "All classes equally", FIND: "Finding a class"}


@dataclass(frozen=True)
class Words:
    title: str = "One class each"
    one: str = "class"  # of the things that a model scores
    many: str = "classes"
    heading: str = "Class"  # of a column of those
    headings: str = "Classes"
    label_heading: str = "Class"  # of a column of whole labels
    label: str = "class"  # what an unlabelled document lacks
    unlabelled: str = "No class"
    every: str = "All classes"
    verbs: tuple[str, str, str, str] = ("be", "is", "are", "is labelled")
    predicts: str = "one of"
    leaving_out: str = "Untick a class to leave it out."
    selected: tuple[str, str] = ("only", "without")  # before what is included, and what is excluded
    mistaken: str = ""  # where such labels are read as classes

    # Labelling
    choice: tuple[str, str] = ("One class", "Such as relevant or irrelevant, or a single topic.")
    first_step: str = (
        "What kind of document is this?\n\nType a name for its class, such as “complaint” or “relevant”, and press "
        "Enter.\n\nEach class then gets a key of its own. You can rename and merge them later."
    )
    list_title: str = "Classes"
    added_late: str = ""
    likely: str = "Most likely of one class"
    two_unlike: str = "documents of two classes"
    baseline: str = "Always choosing the commonest class gives {}."

    # Models
    goals: dict[str, tuple[str, str]] = field(  # the title of each that is on offer, and what it means
        default_factory=lambda: {
            ACCURACY: (GOALS[ACCURACY], "Ranks by accuracy."),
            BALANCED: (GOALS[BALANCED], "Ranks by macro F1, in which a small class counts as much as a large one."),
            FIND: (GOALS[FIND], ""),
        }
    )
    cannot: dict[str, str] = field(default_factory=dict)  # why something is not to be had, by its name
    method: str = ""  # for a report
    accuracy: tuple[str, str, str] = ("accuracy", "Accuracy", "The share of held-out documents labelled rightly.")
    better: str = "Right"
    worst_errors: str = "the most confident"
    error: tuple[str, str, str] = (
        "Lead",
        ".2f",
        "How far the predicted class leads. The most confident errors are the likeliest to be mislabelled.",
    )
    margins: tuple[str, str] = ("Margins", "How clearly each document was labelled rightly or wrongly.")
    margin_axis: tuple[str, str, str] = (  # and the two sides of its zero
        "Margin: the true class's score less the best other",
        "Labelled rightly",
        "Labelled wrongly",
    )
    reliability_axes: tuple[str, str] = ("Confidence", "Accuracy")
    confusion_note: str = ""
    weight: str = "Its weight for this class less its mean weight over all classes."
    confidence: str = "The model's probability for the label."
    lead: str = "“{label}” leads “{rival}” by {sums}."
    sides: tuple[str, str] = ("for {label}", "for {rival}")  # what a word can speak
    shares: str = "Shares"
