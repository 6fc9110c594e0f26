"""What identifies each row: its label, its date and its entity."""
