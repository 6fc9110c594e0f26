"""pcareport against its peers, in one run: `python -m benchmarks.speed`."""
