"""Readers: from a page to its blocks."""
