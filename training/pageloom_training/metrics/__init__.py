"""Measures of how well a page was read, and a document structured."""
