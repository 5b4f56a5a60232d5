"""A desk runs for hours beside its colleagues' desks, so it should hand freed memory back to the system."""

import ctypes
import platform

# The numbers of two options of glibc's `mallopt`.
_MMAP_THRESHOLD, _ARENA_MAX = -3, -8


def give_freed_memory_back() -> None:
    """Left alone, glibc keeps each thread's freed arrays for that thread, which is a third of a large desk's memory."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, 1 << 20)
        libc.mallopt(_ARENA_MAX, 2)


def trim() -> None:
    """By itself, glibc gives back only the free end of a heap, and not the gaps that judging a shelf leaves in it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
