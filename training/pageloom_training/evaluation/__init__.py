"""Runs a model or a reader over labelled data, and scores it."""
