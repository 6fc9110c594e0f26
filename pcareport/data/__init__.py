"""Files and frames → Dataset."""
