"""The layout network: what it is told of a page, and what it answers."""
