"""The sources read once into an immutable value, and its queues."""
