"""What to fetch next. Whatever the database does not hold as done is still to do."""

from collections import deque
from typing import Literal, NamedTuple

from fontsearch.records import Font

from .addresses import page_number, with_page
from .database import CrawlDatabase, Failure, ListedFont
from .parsing import Listing

# Pages are queued this far ahead, so that one failed page does not end the walk.
_LOOK_AHEAD = 4
# Some sites answer any page number with their last page.
_STALE_PAGES = 5
_WALKS = 3
# The next listing page is asked for while there are still fonts to keep the crawl busy.
_RESERVE = 8

Kind = Literal["listing", "font", "file"]


class Task(NamedTuple):
    kind: Kind
    url: str
    font: Font | None = None
    """A font page's entry in the listing, or the name and id of a file's family."""
    turn: int = 0
    """Its place in the order of sending, which answers need not keep."""


class Frontier:
    def __init__(
        self, database: CrawlDatabase, start_url: str, limit: int, with_files: bool
    ) -> None:
        self._database, self._start_url = database, start_url
        self._limit, self._with_files = limit, with_files
        self.failed_before = {failure.url for failure in database.failures()}
        self.collected: set[str] = set()
        self.expected = limit
        self._claimed = 0
        self._reading = False
        self._files: deque[Task] = deque()
        self._fonts: deque[Task] = deque()
        self._second_tries: deque[Task] = deque()
        self._listed: set[str] = set()
        for entry in database.entries():
            self._queue(entry)
        self._walks = 0
        self._pages = database.listings()
        self._listings = deque(url for url, done in self._pages.items() if not done)
        self._met: set[str] = set()
        self._stale = 0
        # Entries may have moved while the crawl was away, so a resumed walk is made once more.
        self._shifted = self._grew = True

    def take(self) -> Task | None:
        """Files go first, so that a stopped crawl holds whole fonts."""
        if self._files:
            return self._files.popleft()
        room = self._limit - len(self.collected) - self._claimed
        # One listing page at a time keeps the fonts in order, so a limit takes the first ones.
        if self._listings and not self._reading and len(self._fonts) < min(room, _RESERVE):
            self._reading = True
            return Task("listing", self._listings.popleft())
        if self._fonts and room > 0:
            self._claimed += 1
            return self._fonts.popleft()
        return None

    def refill(self) -> bool:
        """With nothing left to take or in flight, queue the next round. False if there is none."""
        if len(self.collected) < self._limit:
            if self._shifted and self._grew and self._walks < _WALKS:
                self._begin_walk()
                return True
            if self._second_tries:
                self._fonts, self._second_tries = self._second_tries, deque()
                return True
        self.expected = len(self.collected)
        return False

    def _begin_walk(self) -> None:
        self._database.begin_walk()
        self._walks += 1
        self._pages = {self._start_url: False}
        self._listings = deque(self._pages)
        self._met, self._stale = set(), 0
        self._shifted = self._grew = False

    def unfinished_walk(self) -> Failure | None:
        """The failure of a listing page, if it hides the rest of the listing."""
        if len(self.collected) >= self._limit or not self._pages:
            return None
        furthest = next(reversed(self._pages))
        return next((each for each in self._database.failures() if each.url == furthest), None)

    def add_listing(self, url: str, listing: Listing) -> None:
        self._reading = False
        slugs = {font.id for font in listing.entries}
        # An entry met twice has moved down, so another has moved up to a page already read.
        self._shifted |= bool(slugs & self._met)
        self._stale = self._stale + 1 if slugs <= self._met else 0
        self._met |= slugs
        following = [page for page in self._following(url, listing) if page not in self._pages]
        entries = [
            ListedFont(font, font.id if self._database.font(font.id) else None)
            for font in listing.entries
            if font.id not in self._listed
        ]
        self._database.save_listing(url, entries, following)
        self._pages |= {url: True} | dict.fromkeys(following, False)
        self._listings += following
        self._grew |= bool(entries)
        for entry in entries:
            self._queue(entry)
        if listing.last_page and listing.next_url:
            pages = listing.last_page - page_number(self._start_url) + 1
            self.expected = min(self._limit, max(pages * len(slugs), len(self._listed)))

    def _following(self, url: str, listing: Listing) -> list[str]:
        if not listing.next_url or not listing.entries or self._stale >= _STALE_PAGES:
            return []
        number = page_number(listing.next_url)
        if number != page_number(url) + 1:
            return [listing.next_url]
        ahead = range(number + 1, min(number + _LOOK_AHEAD, (listing.last_page or 0) + 1))
        return [listing.next_url, *(with_page(listing.next_url, each) for each in ahead)]

    def add_font(self, task: Task, font: Font) -> None:
        assert task.font
        self._database.save_font(task.url, task.font.id, font)
        self._claimed -= 1
        self._count(font.id)

    def add_failure(self, task: Task, failure: Failure) -> None:
        self._database.save_failure(failure)
        self._claimed -= task.kind == "font"
        self._reading &= task.kind != "listing"

    def _queue(self, entry: ListedFont) -> None:
        self._listed.add(entry.listed.id)
        if entry.font_id:
            self._count(entry.font_id)
        elif url := entry.listed.url:
            queue = self._second_tries if url in self.failed_before else self._fonts
            queue.append(Task("font", url, entry.listed))

    def _count(self, font_id: str) -> None:
        if font_id in self.collected:
            return
        self.collected.add(font_id)
        if self._with_files and (font := self._database.font(font_id)):
            absent = dict.fromkeys(
                file.url
                for file in font.files
                if not (file.path and (self._database.folder / file.path).is_file())
            )
            family = Font(name=font.name, id=font.id)
            self._files += (Task("file", url, family) for url in absent if url)
