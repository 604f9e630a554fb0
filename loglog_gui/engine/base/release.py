"""The version of LogLog."""

RELEASE = "0.2.0"
