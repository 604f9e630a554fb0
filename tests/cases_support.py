import json
from pathlib import Path

CASES_FOLDER = Path(__file__).parent / "cases"
CASES = {case["input"]: case for case in json.loads((CASES_FOLDER / "expected.json").read_text(encoding="utf-8"))}
