"""The structurer that needs no download."""
