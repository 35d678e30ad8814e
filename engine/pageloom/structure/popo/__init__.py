"""MinerU-Popo as a structurer, with the rules to fall back on and to compare with."""
