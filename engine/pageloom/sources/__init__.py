"""PDFs and images: opening, checking and rendering."""
