"""A table's cells, as text."""

import datetime
import json
import math
import re
from collections.abc import Sequence
from typing import Any

NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/%-]*")


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def text_of(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, float) and (cell.is_integer() or math.isnan(cell)):
        return "" if math.isnan(cell) else str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, bool | list | dict) else str(cell)
