"""Model files: the catalogue, what is installed, downloading and conversion."""
