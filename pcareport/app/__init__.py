"""`pcareport app`: a page on the user's own machine, over the same commands.

`serve` lets the browser in, and `pages` answers it. Each edit makes a new `State`, and `jobs` has a
process do the `work` for it. `fields`, `columns` and `cards` are the three kinds of control.
"""
