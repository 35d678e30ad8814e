"""The first screen: the queue, the library and its search."""
