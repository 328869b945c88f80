"""The limit on a process's address space, which clusters often set (`ulimit -v`). Even unused reservations count."""

import os
import sys

_M_ARENA_MAX = -8  # of glibc's mallopt
_SIGNS = ("Cannot allocate memory", "can't start new thread", "failed to map segment", "Mmap for size")


def address_limit() -> int | None:
    """In bytes, or None where there is no limit."""
    if sys.platform == "win32":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


def reserve_little() -> None:
    """Under a limit, keep libraries from reserving addresses that they would not use. Call it before they load.

    Arrow's allocator takes a gigabyte at once, and glibc takes tens of megabytes for each core.
    """
    if address_limit() and sys.platform == "linux":
        import ctypes

        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 2)


def is_out_of_memory(error: Exception) -> bool:
    """Threads, the loader of libraries and Ladybug have no error of their own for it."""
    is_told = any(sign in str(error) for sign in _SIGNS) or bool(
        "buffer pool is full" in str(error) and address_limit()
    )
    return isinstance(error, MemoryError) or (is_told and isinstance(error, RuntimeError | ImportError | OSError))


def out_of_memory() -> str:
    """The cause and its remedy."""
    if limit := address_limit():
        return (
            f"This needs more than the {limit / (1 << 30):.1f} GB of address space that `ulimit -v` allows. "
            "Raise that limit, or ask the cluster for more memory."
        )
    return "This needs more memory than the computer has free. Close other programs, or use fewer texts."
