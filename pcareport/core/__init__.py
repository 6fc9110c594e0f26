"""Dataset → numbers and reason codes. No prose."""
