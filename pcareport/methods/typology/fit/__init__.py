"""The numbers of a typology."""
