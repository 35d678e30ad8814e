"""What the cells and labels of a document mean as numbers and dates, where that can be told."""
