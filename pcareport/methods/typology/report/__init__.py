"""The report on a typology."""
