"""The pipeline, and running it over files."""
