"""Running a loop on torch's own threads.

They spin for milliseconds after each of torch's operations, so threads of ours would have to fight them for the cores.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import torch

from sed_core.accelerated.cpu.cells import Cells

# With fewer cells, handing the interpreter's lock from thread to thread takes longer than the loop.
_CELLS_WORTH_SHARING = 2**19
_call = ctypes.CFUNCTYPE(None, ctypes.py_object)(lambda work: work())


@cache
def _openmp() -> ctypes.CDLL | None:
    """The runtime that torch is linked to, if it has GNU's entry points."""
    library = ctypes.CDLL(torch._C.__file__)
    return library if hasattr(library, "GOMP_parallel_start") else None


def for_each(loop: Callable[..., None], split: list[Cells | None], *shared: object) -> None:
    """Run `loop(*split, *shared)` on torch's number of threads, each with a part of the first axis of `split`."""
    assert split[0] is not None
    count, threads, openmp = len(split[0]), torch.get_num_threads(), _openmp()
    cells = max(each.size for each in split if each is not None)
    if openmp is None or min(threads, count) < 2 or cells < _CELLS_WORTH_SHARING:
        loop(*split, *shared)
        return
    ends = sorted({count * thread // threads for thread in range(threads + 1)})
    parts, errors = map(slice, ends, ends[1:]), []

    def work() -> None:
        try:
            for part in parts:
                loop(*(None if each is None else each[part] for each in split), *shared)
        except Exception as error:  # ctypes would print it and go on
            errors.append(error)

    task = ctypes.py_object(work)
    try:
        openmp.GOMP_parallel_start(_call, task, threads)
        work()
    finally:
        openmp.GOMP_parallel_end()
    if errors:
        raise errors[0]
