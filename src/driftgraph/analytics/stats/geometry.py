"""Cosines within a space, and comparisons between spaces that were trained apart."""

import numpy as np


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("...d,...d->...", vectors, vectors)), 1e-12)[..., None]


def second_order_scaled(vectors: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Scale `vectors` so that their second-order vectors, `vectors @ core.T`, have length 1."""
    lengths = np.sqrt(np.einsum("wd,wd->w", vectors @ (core.T @ core), vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


def rotation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal matrix R that brings `source @ R` closest to `target` (Procrustes)."""
    left, _, right = np.linalg.svd(source.T.astype(float) @ target)
    return left @ right


def mean_cosine(directions: np.ndarray) -> float:
    """The mean cosine of different rows. Near 1, training has not told the words apart."""
    total = directions.sum(axis=0, dtype=float)
    return float((total @ total - len(directions)) / max(len(directions) * (len(directions) - 1), 1))
