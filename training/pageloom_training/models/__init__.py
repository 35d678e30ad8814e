"""Making, loading, feeding, averaging and exporting models."""
