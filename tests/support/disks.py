"""Stand-ins for disks that refuse: Windows's, a read-only one and a full one."""

import errno
import io
import os
from contextlib import suppress
from pathlib import Path


def _is_open(path):
    """A map keeps a descriptor of its own, so it counts."""
    for descriptor in os.listdir("/dev/fd"):  # noqa: PTH208
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(descriptor)), os.lstat(path)):
                return True
    return False


def _refuse(monkeypatch, owner, name, paths, applies, code):
    real = getattr(owner, name)

    def call(*args, **options):
        for path in paths(*args, **options):
            if not isinstance(path, int) and applies(Path(os.fsdecode(path))):
                raise OSError(code, os.strerror(code), str(path))
        return real(*args, **options)

    monkeypatch.setattr(owner, name, call)


def _refuse_changes(monkeypatch, applies, code):
    for name in ("replace", "rename", "unlink", "remove"):
        _refuse(monkeypatch, os, name, lambda *paths, **_: paths, applies, code)


def _refuse_new_files(monkeypatch, applies, code):
    def opened(path, mode="r", *_, **__):
        return [path] if set(mode) & set("wax+") else []

    def created(path, flags, *_, **__):
        return [path] if flags & (os.O_WRONLY | os.O_RDWR) else []

    _refuse(monkeypatch, io, "open", opened, applies, code)
    _refuse(monkeypatch, os, "open", created, applies, code)
    _refuse(monkeypatch, os, "mkdir", lambda path, *_, **__: [path], applies, code)


def refuse_as_windows(monkeypatch):
    """A file that this process has open or mapped cannot be replaced, renamed or deleted."""
    _refuse_changes(monkeypatch, _is_open, errno.EACCES)


def make_read_only(monkeypatch, folder):
    """Unlike a change of mode, this holds for root too."""
    _refuse_changes(monkeypatch, lambda path: path.is_relative_to(folder), errno.EROFS)
    _refuse_new_files(monkeypatch, lambda path: path.is_relative_to(folder), errno.EROFS)


def make_full(monkeypatch, folder):
    def is_new(path):
        return path.is_relative_to(folder) and not path.exists()

    _refuse_new_files(monkeypatch, is_new, errno.ENOSPC)
