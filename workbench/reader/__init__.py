"""The one reader of labels and tags. `pipeline.py` shows its steps, and `stretches.py` what comes of them."""
