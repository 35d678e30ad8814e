"""Dialogs. None blocks the event loop."""
