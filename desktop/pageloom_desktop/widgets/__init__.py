"""The look of the application, and small widgets that several screens use."""
