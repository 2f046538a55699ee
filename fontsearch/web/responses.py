"""Answers that several endpoints give."""

from urllib.parse import quote

from fastapi import Response

from fontsearch.storage import json_bytes
from fontsearch.tags import slug


def json_response(value: object) -> Response:
    return Response(json_bytes(value), media_type="application/json")


def attachment(data: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)


def short_slug(name: str) -> str:
    """The user's words as a file's stem, short enough for any file system."""
    return slug(name)[:50]
