"""Fetch npm and Debian packages into a cache folder, without installing them."""

import subprocess
import tarfile
import tempfile
from pathlib import Path


def npm_package(pinned: str, cache: Path) -> Path:
    """The unpacked content of `name@version`."""
    folder = cache / "npm" / pinned.rpartition("@")[0]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            subprocess.run(["npm", "pack", "--silent", pinned], cwd=work, check=True)
            with tarfile.open(next(Path(work).glob("*.tgz"))) as archive:
                archive.extractall(work, filter="data")
            Path(work, "package").rename(folder)
    return folder


def debian_package(name: str, cache: Path) -> Path:
    """The unpacked content of a Debian package."""
    folder = cache / "debian" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            subprocess.run(["apt-get", "download", "-qq", name], cwd=work, check=True)
            subprocess.run(
                ["dpkg", "-x", next(Path(work).glob("*.deb")), "root"], cwd=work, check=True
            )
            Path(work, "root").rename(folder)
    return folder
