"""The methods of Eisenstein (2019, chapter 2), worked through on a few documents of the open corpus."""
