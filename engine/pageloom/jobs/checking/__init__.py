"""Tries the models on bundled pages with known answers."""
