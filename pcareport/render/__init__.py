"""Document → one format each. Knows no statistics."""
