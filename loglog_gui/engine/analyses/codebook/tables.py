"""A codebook as a table, which reads back as the same codebook."""

import numpy as np

from ...base.table import Column, Table
from ...tasks.codebook import Codebook

EXAMPLE_SEPARATOR = " | "


def codebook_table(codebook: Codebook) -> Table:
    columns = [
        Column("code", "Code", [code.name for code in codebook]),
        Column("definition", "Definition", [code.definition for code in codebook]),
        Column("examples", "Examples", [EXAMPLE_SEPARATOR.join(code.examples) for code in codebook]),
    ]
    return Table(columns, np.arange(len(codebook)))
