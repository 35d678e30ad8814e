"""The tree in the same few plain styles, whatever its source looks like."""
