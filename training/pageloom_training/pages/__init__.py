"""Pages with their Markdown in OvisOCR2's dialect."""
