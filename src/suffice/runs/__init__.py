"""Many images: workers, findings and verification."""
