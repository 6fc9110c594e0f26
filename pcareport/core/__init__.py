"""The statistics that all methods share: from a dataset to numbers and reason codes."""
