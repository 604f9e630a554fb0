"""The version of LogLog."""

RELEASE = "0.3.0"
