"""Files as people save them, read and written in one place."""
