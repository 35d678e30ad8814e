"""From the blocks of all pages to the links between them."""
