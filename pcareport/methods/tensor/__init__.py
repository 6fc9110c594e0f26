"""Tensor PCA of a panel."""
