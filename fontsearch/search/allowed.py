"""The entries that pass a query's filters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Allowed(NamedTuple):
    mask: NDArray[np.bool_]
    entries: NDArray[np.int64]
    by_script: bool
    """The filters ask for letters beyond the Latin ones."""
    by_weight: bool = False
