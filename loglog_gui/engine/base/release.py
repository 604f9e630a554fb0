"""The version of LogLog."""

RELEASE = "0.1.0"
