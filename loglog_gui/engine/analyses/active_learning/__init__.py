"""Labelling with a model that learns meanwhile: queues, scores, stopping, and a simulation of it all."""
