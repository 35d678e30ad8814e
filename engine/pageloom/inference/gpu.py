"""A graphics processor, as a runtime finds it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Gpu:
    name: str
    free: int  # bytes
    is_integrated: bool = False  # it shares the main memory, and is not much faster than the CPU
