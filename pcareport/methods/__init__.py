"""One folder for each kind of analysis."""
