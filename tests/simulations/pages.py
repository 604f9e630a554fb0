"""The cases under each heading of docs/reference/simulations.md."""

from tests.simulations import coders, fits_and_trends, goals, labelling, scores, shares, untidy, words

PAGES = {
    "Words": words.CASES,
    "Fits, trends and authorship": fits_and_trends.CASES,
    "Models": scores.CASES,
    "Goals, codes and ratings": goals.CASES,
    "Label": labelling.CASES,
    "Coders": coders.CASES,
    "Results": shares.CASES,
    "Untidy work": untidy.CASES,
}
