"""One image: its prediction, sufficient and necessary sets, and record."""
