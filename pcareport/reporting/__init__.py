"""Numbers → Document. All wording lives here."""
