"""Pure functions from a measurement to answers."""
