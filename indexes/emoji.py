"""Copy Noto Emoji, the outline font that captions draw emoji with, into the package unchanged.

python -m indexes.emoji CACHE
"""

import shutil
import sys
from pathlib import Path

from fontsearch.storage import bundled
from indexes.packages import npm_package

PACKAGE = "@fontsource/noto-emoji@5.3.2"


def main(cache: Path) -> None:
    source, folder = npm_package(PACKAGE, cache), bundled("emoji")
    folder.mkdir(exist_ok=True)
    font = source / "files" / "noto-emoji-emoji-600-normal.woff2"
    shutil.copyfile(font, folder / "noto-emoji.woff2")
    shutil.copyfile(source / "LICENSE", folder / "OFL.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
