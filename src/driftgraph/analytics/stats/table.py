"""Results as columns of arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np


@dataclass
class Table:
    """Every field is an array, or another table, with a row for each word."""

    def _columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]

    def __len__(self) -> int:
        return len(self._columns()[0])

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(column[rows] for column in self._columns()))

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        columns = zip(*(table._columns() for table in tables), strict=True)
        return cls(*((type(p[0]) if isinstance(p[0], Table) else np).concatenate(p) for p in columns))

    def replaced(self, rows: np.ndarray, new: Self) -> Self:
        """A copy in which the rows with these numbers are those of `new`."""
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(new))
        return self.concatenate([self, new])[order]
