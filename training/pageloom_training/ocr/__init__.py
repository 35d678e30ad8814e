"""The OCR networks of the built-in reader, in the form in which they ship."""
