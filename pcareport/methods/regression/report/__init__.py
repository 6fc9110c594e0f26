"""The regression report."""
