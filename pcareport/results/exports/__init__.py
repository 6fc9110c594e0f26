"""Every number of a result as plain data, for the JSON export."""
