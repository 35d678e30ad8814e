"""What is drawn on a page besides text."""
