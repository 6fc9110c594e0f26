"""Which column does what in the analysis."""
