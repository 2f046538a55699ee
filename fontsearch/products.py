"""Matrix products that stay on the calling thread.

OpenBLAS shares any larger product among threads. For a search's products, waking them and waiting
takes longer than the sums, and many times longer on a busy machine. Its number of threads is a
setting of the whole process, which a library should leave alone.
"""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float32]

_MOST_MULTIPLICATIONS = 1 << 18
_MOST_ROWS = 24


def product(left: Values, right: Values) -> Values:
    """A vector or matrix times a matrix, in pieces that are too small to be shared."""
    depth, columns = right.shape
    if left.size * columns <= _MOST_MULTIPLICATIONS:
        return left @ right
    rows = left.reshape(-1, depth)
    if len(rows) > _MOST_ROWS:
        return np.vstack([product(half, right) for half in np.array_split(rows, 2)])
    result = np.empty((len(rows), columns), np.float32)
    width = max(_MOST_MULTIPLICATIONS // left.size // 16, 1) * 16
    for start in range(0, columns, width):
        np.matmul(rows, right[:, start : start + width], result[:, start : start + width])
    return result.reshape(*left.shape[:-1], columns)
