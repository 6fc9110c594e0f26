"""Size, power and coverage of the tests and intervals, measured through the public API."""
