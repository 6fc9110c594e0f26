"""One frozen document model, from which every format is rendered."""
