"""Frozen sentence encoders in ONNX form: fetching one, and turning texts into vectors. No label is known here."""
