"""Trains the built-in reader's layout network on documents that it makes up."""
