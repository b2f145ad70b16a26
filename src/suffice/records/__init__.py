"""Settings, the record of one image, and the run store. Imports neither NumPy nor torch."""
