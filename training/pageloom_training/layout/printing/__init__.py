"""Turns made-up documents into PDFs, as real programs do."""
