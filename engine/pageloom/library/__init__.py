"""The SQLite library: documents with their readings and edits, the search index, and what we wrote."""
