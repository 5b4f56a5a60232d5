"""The public site: a page for each ingredient and condition that has a verdict, and one for each condition."""
