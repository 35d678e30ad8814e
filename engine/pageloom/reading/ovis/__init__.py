"""OvisOCR2 as a reader, placed and checked by the built-in reading."""
