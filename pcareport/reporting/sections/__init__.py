"""The sections of the PCA report and their parts, on which the other reports draw."""
