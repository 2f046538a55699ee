import pytest

from fontsearch.words import Vectors


@pytest.fixture(scope="session")
def vectors():
    return Vectors.open()
