"""llama.cpp, transformers, and a server of the user's own."""
