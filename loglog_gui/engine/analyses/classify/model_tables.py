"""A model's numbers as tables. Those with untitled columns are for export: see docs/reference/file-formats.md."""

import numpy as np

from ...base.table import Column, Table
from ...classifiers.delta import Centres
from ...classifiers.loglog_nb import LogLogBayes
from ...classifiers.predictors import Linear
from ...training.model import Model
from ..words.distribution_model import DistributionModel


def class_weight_table(model: Model, label: int) -> Table:
    """The terms that the model uses, those that speak most for one class first."""
    strengths = model.strengths()
    columns = [
        Column("word", "Word", model.terms, ranks=np.arange(len(model.terms))),
        Column("weight", "Weight", strengths[:, label], "+.3f", model.task.words.weight),
    ]
    return Table(columns, np.flatnonzero(strengths.any(axis=1))).sorted_by("weight", descending=True)


def parameter_table(model: DistributionModel) -> Table:
    shared = model.family.describe(model.shared)
    columns = [
        Column("word", "", model.terms),
        Column(model.family.own_name, "", model.family.natural(model.own)),
        *(Column(name, "", model.own[:, place]) for place, name in enumerate(model.family.further_names, 1)),
        *(Column(name, "", np.full(len(model.terms), value)) for name, value in shared.items()),
    ]
    return Table(columns, np.arange(len(model.terms)))


def weight_table(model: Model) -> Table:
    predictor = model.predictor
    of_rule = model.rule.rows()
    more = []
    if isinstance(predictor, LogLogBayes):
        first = "(prior)"
        values = np.exp(np.vstack([predictor.log_prior, predictor.log_rates]))
    elif isinstance(predictor, Centres):
        first = "(limit)"
        values = np.vstack([np.full(len(model.classes), predictor.limit), predictor.centres])
        blanks = np.full(1 + len(of_rule), np.nan)
        more = [
            Column("(mean)", "", np.append(blanks, predictor.means)),
            Column("(scale)", "", np.append(blanks, predictor.scales)),
        ]
    else:
        assert isinstance(predictor, Linear)
        first = "(intercept)"
        values = np.vstack([predictor.intercepts, predictor.weights])
        if (per_term := predictor.weighting.per_term) is not None:
            blanks = np.full(1 + len(of_rule), np.nan)
            more = [Column("(idf)" if predictor.weighting.kind == "tfidf" else "(b)", "", np.append(blanks, per_term))]
    values = np.vstack([values[0], *of_rule.values(), values[1:]])
    by_class = [Column(name, "", values[:, label]) for label, name in enumerate(model.classes)]
    return Table([Column("word", "", [first, *of_rule, *model.terms]), *by_class, *more], np.arange(len(values)))
