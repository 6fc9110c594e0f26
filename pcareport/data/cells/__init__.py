"""Cells → numbers, gaps and dates, and what kind of thing each column holds."""
