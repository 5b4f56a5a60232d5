"""Defaults and caveats that views quote, kept apart so that quoting them does not import SciPy."""

TOP = 25
BUDGET = 25
ENOUGH_LOOKUPS = 50
BACKTEST_CAVEAT = "The backtest trains on one month, while the ranking uses up to two."
PLAN_CAVEATS = (
    "A newly named ingredient may still need a verdict.",
    "The plan counts each verdict for one ingredient, so a family rule may close more.",
)
