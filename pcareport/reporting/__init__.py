"""What all reports share: their contract, their presenter, and common sections and sentences."""
