"""The manual's table of the paper's equations leads to real functions."""

import pkgutil
import re
from pathlib import Path

MANUAL = Path(__file__).parents[3] / "docs" / "reference" / "word-models.md"


def test_every_function_in_the_table_of_equations_exists():
    table = MANUAL.read_text(encoding="utf-8").partition("| Equation | Function |")[2].partition("\n\n")[0]
    names = re.findall(r"`([\w.]+)`", table)
    assert names
    for name in names:
        assert callable(pkgutil.resolve_name(f"loglog_gui.engine.distributions.{name}"))
