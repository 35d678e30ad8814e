"""The result files of other OCR tools, as readings."""
