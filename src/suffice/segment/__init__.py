"""Masks for photos that have none: from a detector, from a segmentation model, or from annotated examples."""
