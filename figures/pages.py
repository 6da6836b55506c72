"""Fills in the markers of the README and of every page under docs/."""

import re
from collections.abc import Iterator
from pathlib import Path

from figures.record import ASSESSMENTS
from figures.tables import PHRASES, TABLES
from figures.tables.silicon import plotted
from figures.view import View, text
from paircore.benchmarks.plot import plot
from paircore.benchmarks.recorded import STALE, STALE_MARK, read_record
from paircore.errors import InputError
from paircore.toolchain.tools import SOURCE_ROOT

# Code comes first, so that a page can quote a marker.
MARKED = re.compile(
    r"^```.*?^```|`[^`\n]*`"
    r"|<!-- (?P<kind>table|figure): (?P<name>[^\n]+?) -->(?:(?!<!--).)*<!-- end -->"
    r"|(?P<stray><!--\s*(?:table|figure|end)\b[^\n]*)",
    re.S | re.M,
)


def all_pages() -> list[Path]:
    return [SOURCE_ROOT / "README.md", *sorted((SOURCE_ROOT / "docs").rglob("*.md"))]


def plot_path() -> Path:
    (path,) = (SOURCE_ROOT / "docs").rglob("area-latency.svg")
    return path


def filled(page: str, view: View) -> str:
    def fill(found: re.Match[str]) -> str:
        if found["stray"]:
            raise InputError(f"a marker is misspelt or lacks its partner: {found['stray'][:60]}")
        if not found["kind"]:
            return found[0]
        kind, name, own = found["kind"], found["name"], View(view.entries)
        if kind == "figure" and not page[: found.start()].rpartition("\n")[2].strip(" -*"):
            raise InputError(f"figure {name} starts a line, where Markdown takes it for HTML")
        try:
            body = _table(name, own) if kind == "table" else _figure(name, own)
        except KeyError as error:
            raise InputError(f"{kind} {name}: nothing is named {error}") from None
        view.read |= own.read
        return f"<!-- {kind}: {name} -->{body}<!-- end -->"

    return MARKED.sub(fill, page)


def _table(name: str, view: View) -> str:
    body = TABLES[name](view)
    if view.mark(*view.read):
        if STALE_MARK not in body:
            raise InputError(f"table {name} shows a stale figure without its mark")
        assessed = all(read.startswith(ASSESSMENTS) for read in view.read)
        body += f"\n\n{STALE_MARK} {'Results' if assessed else 'Synthesis figures'} {STALE}."
    return f"\n\n{body}\n\n"


def _figure(name: str, view: View) -> str:
    """One of PHRASES, or an entry's name and one of its keys."""
    entry, _, key = name.partition(" ")
    body = text(PHRASES[name](view) if name in PHRASES else view[entry][key])
    return f"{body} ({STALE})" if view.mark(*view.read) else body


def write_pages() -> Iterator[Path]:
    """Yields the pages that changed."""
    view = View(read_record())
    for path in all_pages():
        page = path.read_text("utf-8")
        try:
            fresh = filled(page, view)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if fresh != page:
            path.write_text(fresh, "utf-8")
            yield path
    (picture := plot_path()).write_bytes(b"")  # generated, whatever its mark
    plot(plotted(view), picture)
