"""Tables, sentences and the report, for every front."""
