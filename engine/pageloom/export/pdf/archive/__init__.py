"""Makes a copy conform to PDF/A-2b (ISO 19005-2). What cannot be shown to conform is not left in it."""
