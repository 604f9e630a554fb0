"""What the window says of keeping related documents together, which is easily taken for breaking results down."""

from ...engine.corpus.settings import ShapeSettings

GROUP_TITLE = ShapeSettings.declaration("group").label
BREAKDOWN_HINT = "To break results down, use the Results page."
GROUP_HELP = f"Documents that share this are never parted between training and testing. {BREAKDOWN_HINT}"


def kept_together(field: str) -> str:
    which = f"Documents with the same “{field}”" if field else "Copies and near copies"
    return f"{which} stay together when a model is tested. {BREAKDOWN_HINT}"
