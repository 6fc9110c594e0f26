"""Tables with gaps: models that predict the empty cells, and the moments that follow."""
