"""Keep speech models open for as long as a job needs them, and no longer, since they are large."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Loaded = TypeVar("Loaded")

_kept: ContextVar[dict[Hashable, Any]] = ContextVar("kept")


@contextmanager
def keeping_models() -> Iterator[None]:
    """Inside this, each model is opened only once."""
    token = _kept.set(_kept.get({}))
    try:
        yield
    finally:
        _kept.reset(token)


def kept(key: Hashable, open_model: Callable[[], Loaded]) -> Loaded:
    models: dict[Hashable, Loaded] = _kept.get({})
    if key not in models:
        models[key] = open_model()
    return models[key]
