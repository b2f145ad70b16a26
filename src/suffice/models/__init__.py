"""Classifiers behind one interface: input geometry, class names and batched scores."""
