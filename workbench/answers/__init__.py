"""A product's answer, from its tags, its label and the knowledge."""
