"""One module for each format, and the safe writing of their files."""
