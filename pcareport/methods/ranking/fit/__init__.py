"""A composite index: its direction, its weights, and the ranks that it gives."""
