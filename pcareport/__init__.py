"""From a table to a finished principal-component report."""
