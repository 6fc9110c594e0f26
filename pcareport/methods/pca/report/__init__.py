"""The PCA report."""
