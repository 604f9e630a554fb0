"""How words behave: their fitted curves, keyness, concordances, collocates and n-grams."""
