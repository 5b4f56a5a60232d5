"""The outside world: the counter, the catalog engines and the files that people save."""
