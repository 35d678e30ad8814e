"""The Pageloom window."""
