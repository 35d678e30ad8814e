"""How many threads or processes are worth running at once."""

import os
from functools import cache

import psutil


@cache
def usable_cores() -> int:
    """Physical ones, within what this process is allowed."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or allowed, allowed)
