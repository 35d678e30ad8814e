"""Readings, structure, findings and the tree derived from them, as plain values without I/O."""
