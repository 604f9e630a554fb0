"""LogLog's own table of labels. Opened again, it must not pass a model's labels off as a person's."""

from collections.abc import Collection

FINAL_LABEL = "final_label"
GIVEN_BY = "given_by"
CAN_SCORE = "can_score"
DOCUMENT = "document"
NO = "no"


def is_export(column_names: Collection[str]) -> bool:
    return FINAL_LABEL in column_names and GIVEN_BY in column_names
