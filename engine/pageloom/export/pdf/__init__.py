"""The searchable copy of the original."""
