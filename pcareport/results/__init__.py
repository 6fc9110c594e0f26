"""What users get back: the numbers of an analysis as frames, summaries and reports."""
