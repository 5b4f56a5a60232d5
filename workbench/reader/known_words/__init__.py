"""Tags that are made of known words, such as "milled roasted peanuts": a filter over the reader. See `judging.py`."""
