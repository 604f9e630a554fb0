"""What is asked of the shares."""

from dataclasses import dataclass

from ...base.settings import Settings, setting
from ...corpus.dates import AUTO, PERIODS


@dataclass(frozen=True)
class ShareSettings(Settings):
    by: str = setting("", "By", "Also give the shares for each value of this column, or each period of this date.")
    over: str = setting("", "Over", "Follow each of those groups over this date, or other ordered column.")
    period: str = setting(
        AUTO, "Period", "How finely to group a date.", choices={each: each.title() for each in PERIODS}
    )
    model: str = setting("", "Model", "The classifier whose predictions are corrected. Default: the Label page's.")
    margin: float = setting(
        0.05, "Wanted margin", "Say how many more random labels would give this margin of error.", bounds=(0.001, 0.5)
    )
    seed: int = setting(0, "Seed", "The same seed gives the same folds and results.", bounds=(0, 2**31 - 1))
