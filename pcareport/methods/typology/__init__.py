"""Typologies: classes of rows, found on the components."""
