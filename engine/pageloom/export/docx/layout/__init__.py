"""Works out the paragraphs, tables and sections that put the tree's text where the source has it."""
