"""The report on a tensor PCA."""
