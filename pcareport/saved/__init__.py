"""Saved models: loading one, and scoring a table on it."""
