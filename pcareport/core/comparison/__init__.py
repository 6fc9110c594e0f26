"""Classes of rows compared: their mean scores, and their components."""
