"""Take the manual's picture of the page. Needs chromium on PATH.

python -m benchmarks.web_picture docs/images/web.png
"""

import argparse
from io import BytesIO

from PIL import Image

from benchmarks.timing import server
from benchmarks.web import chromium
from fontsearch.indexing.sourcefiles import CATALOGUE

SEARCH = "?emotion=happy=0.7,sad=0.3&phrase=fish+dish"


def screenshot() -> bytes:
    with server("--index", CATALOGUE) as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 818}, device_scale_factor=2)
        page.goto(f"{address}/{SEARCH}", wait_until="networkidle")
        for place in (0, 3):
            page.locator(".star").nth(place).dispatch_event("click")
        page.locator(".live.loading").first.wait_for(state="detached")
        return page.screenshot()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    out = parser.parse_args().out
    picture = Image.open(BytesIO(screenshot())).convert("RGB")
    picture.quantize().save(out, optimize=True)


if __name__ == "__main__":
    main()
