"""Principal-component analysis. Its fit is in `core`, since other methods build on it."""
