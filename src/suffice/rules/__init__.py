"""Formulas, rule lists and core concepts, and how well they hold. Reads records; knows nothing of images or torch."""
