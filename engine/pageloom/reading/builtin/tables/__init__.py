"""Tables: where they are, and the grid that their words and rules make."""
