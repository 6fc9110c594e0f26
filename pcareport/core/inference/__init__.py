"""Tests and intervals, each in a textbook and a robust form."""
