"""Who wrote the unknown texts: as a table, in words, and for JSON."""

from typing import Any

import numpy as np

from ...base.table import Column, Table, coded
from ...base.wording import counted
from ...classifiers.delta import UNLIKE
from .authorship import Attribution, Authorship


def _votes(found: Attribution) -> tuple[int, int]:
    return int(np.count_nonzero(found.votes == found.author)), len(found.votes)


def attribution_table(authorship: Authorship) -> Table:
    found = authorship.attributions
    order = np.array([(each.author, each.runner_up) for each in found], np.int64).reshape(-1, 2)
    nearest = np.array([each.distances[pair] for each, pair in zip(found, order, strict=True)]).reshape(-1, 2)
    votes = np.array(list(map(_votes, found)), np.int64).reshape(-1, 2)
    is_unlike = np.array([each.is_unlike for each in found], np.int64)
    limit = f"Delta. Beyond {authorship.limit:.2f}, a text is unlike any of these authors."
    columns = [
        Column("document", "Text", [each.name for each in found]),
        coded("author", "Nearest", np.where(is_unlike, -1, order[:, 0]), authorship.authors),
        Column("distance", "Distance", nearest[:, 0], ".2f", limit),
        coded("warning", "Warning", is_unlike - 1, ["unlike any of these"], UNLIKE),
        Column(
            "votes",
            "Passages",
            np.where(is_unlike, np.nan, votes[:, 0] / np.maximum(votes[:, 1], 1)),
            ".0%",
            "Of its passages, those that are nearest to the same author.",
            shown=lambda row: "" if is_unlike[row] else "{:,} of {:,}".format(*votes[row]),
        ),
        coded("next_author", "Next", np.where(is_unlike, -1, order[:, 1]), authorship.authors),
        Column("next_distance", "Its distance", nearest[:, 1], ".2f"),
    ]
    return Table(columns, np.arange(len(found)))


def attribution_sentence(authorship: Authorship, found: Attribution) -> str:
    author = authorship.authors[found.author]
    agreeing, passages = _votes(found)
    agree = f"{agreeing:,} of its {counted(passages, 'passage')}"
    nearest = f"“{author}”, at {found.distances.min():.2f}"
    if found.is_unlike:
        return (
            f"“{found.name}” is unlike any of these: even the nearest, {nearest}, is past the limit of "
            f"{authorship.limit:.2f}. Its author may be none of them."
        )
    return (
        f"“{found.name}” is nearest to {nearest}, within the limit of {authorship.limit:.2f}. "
        f"Next is “{authorship.authors[found.runner_up]}”, at {found.distances[found.runner_up]:.2f}. "
        f"“{author}” gets the vote of {agree}."
    )


def authorship_json(authorship: Authorship) -> dict[str, Any]:
    authors = authorship.authors
    texts = [
        {
            "document": each.name,
            "author": None if each.is_unlike else authors[each.author],
            "distances": dict(zip(authors, each.distances.tolist(), strict=True)),
            "votes": [] if each.is_unlike else [authors[vote] for vote in each.votes.tolist()],
            **({"warning": UNLIKE} if each.is_unlike else {}),
        }
        for each in authorship.attributions
    ]
    joins = [[int(one), int(other), height] for one, other, height, _ in authorship.tree.joins.tolist()]
    tree = {"leaves": authorship.tree.names, "joins": joins}
    return {"texts": texts, "limit": authorship.limit, "passage_words": authorship.passage_words, "tree": tree}
