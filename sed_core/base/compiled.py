"""The one way in which loops over arrays are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba


def compiled[F: Callable[..., Any]](function: F, **options: Any) -> F:
    """Compile on first use and keep the code on disk, beside the package or in the user's cache."""
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy", **options))
    except RuntimeError:  # neither folder is writable
        return cast(F, numba.njit(function, nogil=True, error_model="numpy", **options))


def vectorised[F: Callable[..., Any]](function: F) -> F:
    """For float32 signals: inlined into its callers, with fused multiply-add. Sums keep their order, and NaN passes."""
    return compiled(function, fastmath={"contract"}, forceinline=True)
