"""A composite index, and the ranking by it."""
