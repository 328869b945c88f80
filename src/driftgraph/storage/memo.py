"""Results of long work, kept in memory within a number of bytes."""

import gc
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

Result = TypeVar("Result")
MOST_BYTES = 200 << 20
# One page asks for a few results in turn. However large the study makes them, they must not push each other out.
_ALWAYS_ROOM_FOR = 4


def footprint(root: object, uncounted: tuple[type, ...] = ()) -> int:
    """About how many bytes `root` keeps in memory. Mapped files, code, and the `uncounted` types count as none."""
    total, seen, waiting = 0, set(), [root]
    while waiting:
        each = waiting.pop()
        if id(each) in seen or isinstance(each, (type, ModuleType, FunctionType, *uncounted)):
            continue
        seen.add(id(each))
        total += sys.getsizeof(each)  # of an array, the data that it owns; of a table, all its cells
        if isinstance(each, np.ndarray):
            waiting += [each.base, *(each.flat if each.dtype == object else ())]
        elif not isinstance(each, pd.DataFrame | pd.Series | pd.Index):
            waiting += gc.get_referents(each)
    return total


@dataclass
class _Entry:
    working: Lock = field(default_factory=Lock)
    done: list[Any] = field(default_factory=list)
    size: int = 0


class Memo:
    """Each result is worked out once, however many threads ask.

    Keys that are texts are few, and stay. Others hold what somebody asked, and the least recently used of them go.
    """

    def __init__(self, uncounted: tuple[type, ...] = ()) -> None:
        self._uncounted, self._lock = uncounted, Lock()
        self._held: dict[Hashable, _Entry] = {}  # those that stay, and those that are being worked out
        self._recent: LRUCache[Hashable, _Entry] = LRUCache(MOST_BYTES, getsizeof=lambda entry: entry.size)
        self._handed_out: set[Hashable] = set()  # recent ones, which may have worked out more of themselves since

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._recent:
                self._handed_out.add(key)
                return self._recent[key].done[0]
            entry = self._held.setdefault(key, _Entry())
        with entry.working:
            if not entry.done:
                try:
                    entry.done.append(compute())
                finally:
                    if not isinstance(key, str):
                        self._release(key, entry)
        return entry.done[0]

    def _release(self, key: Hashable, entry: _Entry) -> None:
        """Let a result take its turn among the recent ones. Those that were handed out meanwhile are weighed again."""
        with self._lock:
            self._held.pop(key, None)
            weighed = {each: self._recent[each] for each in self._handed_out if each in self._recent}
            weighed |= {key: entry} if entry.done else {}
            self._handed_out = {key}
            for each, kept in weighed.items():
                kept.size = min(footprint((each, kept), self._uncounted), MOST_BYTES // _ALWAYS_ROOM_FOR)
                self._recent[each] = kept
