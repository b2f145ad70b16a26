"""Searches for minimal sufficient sets. They see a score function only, and know nothing of images."""
