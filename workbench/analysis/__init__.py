"""Pure functions of a measurement: the weight map, the backtest, coverage and the plan."""
