"""One module per section of the PCA report."""
