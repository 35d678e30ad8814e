"""What retrieval needs beyond the tree: chunks of a useful size, and their summaries."""
