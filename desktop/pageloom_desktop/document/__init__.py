"""The screen of one document: its pages, tree, preview, tables, findings and history."""
