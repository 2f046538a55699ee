"""Copy in the files that are bundled unchanged: Noto Emoji, and the texts of three licences.

python -m indexes.copies CACHE
"""

import shutil
from pathlib import Path

import typer

from fontsearch.storage import bundled
from indexes.packages import npm_package

EMOJI, UBUNTU = "@fontsource/noto-emoji@5.3.2", "@fontsource/ubuntu@5.3.0"


def main(cache: Path) -> None:
    emoji = npm_package(EMOJI, cache)
    sources = {
        "emoji/noto-emoji.woff2": emoji / "files/noto-emoji-emoji-600-normal.woff2",
        "emoji/OFL.txt": emoji / "LICENSE",
        "licences/Ubuntu-font-1.0.txt": npm_package(UBUNTU, cache) / "LICENSE",
        "licences/Apache-2.0.txt": Path(__file__).parents[1] / "LICENSES/Apache-2.0.txt",
    }
    for name, source in sources.items():
        bundled(name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, bundled(name))
    # The OFL's own text starts at the rule under a font's notice.
    notice = bundled("fonts/playfair-display.txt").read_bytes()
    bundled("licences/OFL-1.1.txt").write_bytes(notice[notice.index(b"-----") :])


if __name__ == "__main__":
    typer.run(main)
