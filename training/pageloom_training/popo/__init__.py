"""Labelled documents, and MinerU-Popo's training examples from them."""
