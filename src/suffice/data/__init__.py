"""Photos and their concepts, read from the formats that people have."""
