"""Hiding concepts: turns a model and a sample into the pictures that the model is asked about."""
