"""The SQLite library: stored readings and structure, and a record of the files that we wrote."""
