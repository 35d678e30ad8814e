"""Running models: one protocol, three runtimes, and the model files."""
