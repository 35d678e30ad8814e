"""The reader that needs no download: text layer or classic OCR, plus layout analysis."""
