import numpy as np
import pytest

from fontsearch.products import product


@pytest.mark.parametrize("rows", [(), (1,), (3,), (25,), (301,)])
@pytest.mark.parametrize("columns", [0, 7, 2003])
def test_the_pieces_make_the_whole_product(rows, columns):
    chance = np.random.default_rng(0)
    left = chance.integers(-9, 9, (*rows, 190)).astype(np.float32)
    right = chance.integers(-9, 9, (190, columns)).astype(np.float32)
    np.testing.assert_array_equal(product(left, right), left @ right, strict=True)
