"""Forecasts from the components of a dated table, and their backtest."""
