"""Tensor PCA of entities × variables × periods."""
