"""The views' pages. Each is static/NAME.html inside one frame, with NAME.css and NAME.js."""

from pathlib import Path
from string import Template

from fastapi.responses import HTMLResponse

STATIC = Path(__file__).with_name("static")


def page(name: str, title: str) -> HTMLResponse:
    """`title` is also the masthead's word for the view."""
    frame, body = ((STATIC / f"{each}.html").read_text("utf-8") for each in ("frame", name))
    frame = frame.replace(f">{title}</a>", f' aria-current="page">{title}</a>')
    return HTMLResponse(Template(frame).substitute(name=name, title=title, body=body))
