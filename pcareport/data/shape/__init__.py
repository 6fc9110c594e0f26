"""The table that is meant: the chosen rows, one column for each variable, and no totals."""
