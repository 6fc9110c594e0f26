"""The rows of cells that hold the table: under its header, and above its footnotes."""
