"""What the reader does for one text, for many at once. A seeded test holds the two to the same result."""
