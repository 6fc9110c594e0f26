"""The rows that are analysed: preprocessed, complete, and cut into blocks."""
