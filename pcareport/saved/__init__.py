"""Loading a saved model of any kind, and of any format version."""
