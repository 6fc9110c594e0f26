"""What `pcr` returns."""
