"""The sections on the components, which several kinds of report use."""
