"""Defaults and caveats that views quote, kept apart so that quoting them does not import SciPy."""

TOP = 25
BUDGET = 25
ENOUGH_LOOKUPS = 50
BACKTEST_CAVEAT = "The backtest trains on one month, while the ranking uses up to two."
SEED_CAVEAT = (
    "No weight was found too high. That is no reason to go higher: past lookups cannot show how much imported "
    "popularity helps future customers."
)
NAMING_CAVEAT = "A newly named ingredient may still need a verdict."
FAMILY_CAVEAT = "The plan counts each verdict for one ingredient, so a family rule may close more."
