"""The report on a composite index."""
