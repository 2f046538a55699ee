"""Read font files and predict their looks: on every core, and only those that changed."""

import hashlib
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import lru_cache, partial
from multiprocessing import get_start_method, parent_process
from pathlib import Path
from threading import Thread

import msgspec
from msgspec.structs import replace

from fontsearch.fontfiles.hashed import store_font
from fontsearch.fontfiles.neighbours import licence_paths
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.model import MODEL, NotLettersError, OtherScriptError, predict_look
from fontsearch.indexing import index_format
from fontsearch.records import Font
from fontsearch.storage import bundled, write_bytes

CACHE_FORMAT = 4
WORTH_WORKERS = 12

Job = tuple[Path, str]
"""A file and its key in the cache."""


class Scan(msgspec.Struct):
    """What one file held."""

    key: str
    faces: list[Font]
    """A record for each style."""
    problems: list[str]


def scan_files(
    paths: list[Path], folder: Path, copy: bool, progress: Callable[[int, int], None]
) -> dict[Path, Scan]:
    """`folder` takes the cache and, unless `copy` is off, copies of fonts from outside it."""
    cache_path = folder / index_format.READ_CACHE
    cache = _read_cache(cache_path, folder)
    model = hashlib.sha256(MODEL.read_bytes()).hexdigest()
    method = f"{CACHE_FORMAT} {model} {copy}"
    keys = {path: cache_key([path, *licence_paths(path.parent)], method) for path in paths}
    changed = [(path, key) for path, key in keys.items() if key not in cache]
    if changed:
        write_bytes(cache_path, b"".join(_line(scan, folder) for scan in cache.values()))
        with cache_path.open("ab") as log:
            for done, scan in enumerate(_scan_all(changed, folder, copy), 1):
                cache[scan.key] = scan
                if scan.faces:
                    log.write(_line(scan, folder))
                progress(done, len(changed))
    return {path: cache[key] for path, key in keys.items()}


def _line(scan: Scan, folder: Path) -> bytes:
    faces = [index_format.relative_to(folder, face) for face in scan.faces]
    try:
        return msgspec.json.encode(replace(scan, faces=faces)) + b"\n"
    except UnicodeEncodeError:  # A name that JSON cannot hold only means reading that font again.
        return b""


def cache_key(paths: Iterable[Path], method: str = "") -> str:
    """Changes when any of the files does."""
    facts = [method]
    for each in paths:
        with suppress(OSError):
            state = each.stat()
            facts.append(f"{each} {state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}")
    return hashlib.sha256(os.fsencode("\n".join(facts))).hexdigest()[:32]


def _read_cache(path: Path, folder: Path) -> dict[str, Scan]:
    scans = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        # A killed run may leave half a line, which only means reading that font again.
        with suppress(msgspec.DecodeError, UnicodeError):
            scan = msgspec.json.decode(line, type=Scan)
            faces = [index_format.anchor_to(folder, face) for face in scan.faces]
            if all(Path(face.files[0].path or "").is_file() for face in faces):
                scans[scan.key] = scan
    return scans


def _scan_all(jobs: list[Job], folder: Path, copy: bool) -> Iterator[Scan]:
    scan = partial(_scan, folder=folder, copy=copy)
    if len(jobs) < WORTH_WORKERS:
        yield from map(scan, jobs)
        return
    if get_start_method() == "fork":
        _warm_up()
    done = 0
    while done < len(jobs):
        try:
            for result in _in_workers(scan, jobs[done:]):
                yield result
                done += 1
        except BrokenProcessPool:
            # One of the files in hand crashed its reader. Trying the next alone finds it in time.
            path, key = jobs[done]
            try:
                yield from _in_workers(scan, [jobs[done]])
            except BrokenProcessPool:
                yield Scan(key, [], [f"{path}: crashes the font reader"])
            done += 1


def _warm_up() -> None:
    """Forked workers then share the model, modules and patterns that a first font loads."""
    for face in read_path(bundled("fonts") / "anton.woff2").faces:
        predict_look(face.data, face.file)


def _in_workers(scan: Callable[[Job], Scan], jobs: list[Job]) -> Iterator[Scan]:
    pool = ProcessPoolExecutor(min(len(jobs), os.cpu_count() or 1, 61), initializer=_follow_parent)
    try:
        yield from pool.map(scan, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker that outlived a killed run would hold the index's lock for ever."""

    def exit_after() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_after, daemon=True).start()


def _scan(job: Job, folder: Path, copy: bool) -> Scan:
    path, key = job
    contents = read_path(path)
    scan = Scan(key, [], contents.problems)
    store = lru_cache(partial(store_font, folder=folder / index_format.FONTS_FOLDER))
    for face in contents.faces:
        file, unseen = face.file, False
        try:
            file = replace(file, look=predict_look(face.data, file))
        except NotLettersError as error:
            # A font of another script has no look, but still sets text in that script.
            if not (unseen := isinstance(error, OtherScriptError) and bool(face.scripts)):
                scan.problems.append(f"{face.source}: {error}")
                file = replace(file, not_letters=True)
        place = face.file.path
        if not place or (copy and not path.is_relative_to(folder)):
            place = str(store(face.data))
        scan.faces.append(
            Font(
                name=face.family,
                local_names=face.local_names,
                author=face.author,
                license=face.license,
                commercial=face.commercial,
                copyright=face.copyright,
                scripts=face.scripts,
                unseen=unseen,
                files=[replace(file, path=place)],
            )
        )
    scan.problems = list(dict.fromkeys(scan.problems))
    return scan
