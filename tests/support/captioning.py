"""Drive the captions view, and make the small recordings that it is given."""

import json
import subprocess

from playwright.sync_api import expect

from fontsearch.captions.cue import clock


def srt(*cues):
    """From (start, end, text)."""
    return "".join(f"{clock(a, ',')} --> {clock(b, ',')}\n{text}\n\n" for a, b, text in cues)


def file(name, content, kind=""):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": kind or "application/octet-stream", "buffer": data}


def clip(ffmpeg, path, *options, sound="anullsrc=r=16000:cl=mono"):
    """Two seconds of upright video."""
    sources = ["-f", "lavfi", "-i", "color=blue:s=180x320:r=5", "-f", "lavfi", "-i", sound]
    subprocess.run([ffmpeg, "-v", "error", *sources, "-t", "2", *options, path], check=True)
    return file(path.name, path.read_bytes())


def give(page, *files):
    page.locator("#files").set_input_files(list(files))


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_cues(page, *texts):
    """The rows' words, with a list for a cue of several lines."""
    lines = [line for text in texts for line in ([text] if isinstance(text, str) else text)]
    expect(page.locator(".cue .words > div")).to_have_text(lines, ignore_case=True)
    expect(page.locator(".cue .number")).to_have_text([str(n + 1) for n in range(len(texts))])


def settle(page):
    """Wait until the server has styled every edit."""
    page.evaluate("import('/static/work.js').then((work) => work.restyle())")


def download(page, name):
    with page.expect_download() as arriving:
        click(page, name)
    return arriving.value


def draft(page):
    return json.loads(download(page, "Save draft").path().read_bytes())


def choose_font(page, control, name):
    page.get_by_role("button", name=control).first.click()
    page.get_by_label("A look or a font's name").fill(name)
    click(page.get_by_role("dialog"), name)
