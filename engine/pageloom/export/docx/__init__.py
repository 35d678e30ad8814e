"""The tree as a Word document."""
