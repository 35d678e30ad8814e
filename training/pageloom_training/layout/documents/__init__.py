"""Made-up documents of many kinds, in which every word knows what it is."""
