"""What the taxonomy tells of one tag, for a whole catalog's tags at once."""
