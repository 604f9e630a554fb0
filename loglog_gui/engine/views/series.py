"""The colour and the dash of each series of a plot, on a light ground. The dashes tell them apart in grey print."""

# Okabe and Ito's colour-blind-safe set, continued with Paul Tol's.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#882255", "#999933", "#332288", "#44aa99", "#aa4499", "#775533"),
)
DASHES = ((), (4, 2), (1, 1.5), (6, 2, 1, 2), (9, 3), (2.5, 2.5), (5, 1.5, 1, 1.5, 1, 1.5), (8, 2, 3, 2))
