"""Principal-component regression."""
