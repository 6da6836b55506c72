"""The pages show the record, and nothing but the record."""

import re

import pytest
from msgspec.structs import replace

from figures.pages import MARKED, all_pages, filled, plot_path
from figures.record import SYNTHESES
from figures.tables import PHRASES, TABLES
from figures.tables.silicon import plotted
from figures.view import View
from paircore import InputError
from paircore.benchmarks.plot import plot
from paircore.benchmarks.recorded import STALE, STALE_MARK, read_record
from paircore.toolchain.tools import SOURCE_ROOT

RECORD = read_record()
PAGES = {str(path.relative_to(SOURCE_ROOT)): path.read_text("utf-8") for path in all_pages()}
RUN_AS_WRITTEN = "tutorial.md"  # its own test runs it, and compares the cycles that it quotes
TYPED = re.compile(
    r"\d (?:kGE|mW|LUTs|us)\b|\d\d cycles|\d\.\d+ (?:MHz|ms)\b"
    r"|\| (?:\d+,\d{3}[\d,]*|\d+\.\d+) (?=\|)"
)


def with_stale(*names):
    return View({name: replace(entry, stale=name in names) for name, entry in RECORD.items()})


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_what_the_record_gives(name):
    assert PAGES[name] == filled(PAGES[name], View(RECORD)), "run `python -m figures pages`"


@pytest.mark.parametrize("name", [name for name in PAGES if not name.endswith(RUN_AS_WRITTEN)])
def test_no_figure_is_typed_into_a_page(name):
    lines = MARKED.sub("", PAGES[name]).splitlines()
    assert not list(filter(TYPED.search, lines)), "docs/figures.md says how to add a figure"


def test_the_plot_has_the_records_labels(tmp_path):
    plot(plotted(View(RECORD)), tmp_path / "plot.svg")
    drawn, kept = (path.read_text("utf-8") for path in (tmp_path / "plot.svg", plot_path()))
    labels = re.findall(r"<!-- (.+) -->", drawn)
    assert any("kGE" in label for label in labels)
    assert labels == re.findall(r"<!-- (.+) -->", kept), "run `python -m figures pages`"


def test_every_entry_table_and_phrase_is_shown_somewhere():
    view, manual = View(RECORD), "\n".join(PAGES.values())
    filled(manual, view)
    assert view.read == RECORD.keys()
    assert {found["name"] for found in MARKED.finditer(manual)} >= {*TABLES, *PHRASES}


@pytest.mark.parametrize("name", [name for name in RECORD if name.startswith(SYNTHESES)])
def test_every_row_that_shows_a_stale_figure_is_marked(name):
    """Doubling the figures shows which rows draw on them. A mark in the heading covers all."""
    stale = with_stale(name)
    doubled = replace(
        stale.entries[name], values={k: 2 * v for k, v in RECORD[name].values.items()}
    )
    changed = 0
    for table in TABLES:
        marker = f"<!-- table: {table} --><!-- end -->"
        before, after = (
            filled(marker, view).splitlines()[2:]
            for view in (stale, View({**stale.entries, name: doubled}))
        )
        for old, new in zip(before, after, strict=True):
            if old != new:
                changed += 1
                assert STALE_MARK in before[0] + old and STALE in before[-3], table
    assert changed


def test_a_fresh_record_shows_no_mark():
    assert STALE_MARK not in filled(
        "".join(f"<!-- table: {t} --><!-- end -->" for t in TABLES), with_stale()
    )


def test_a_stale_figure_in_a_sentence_says_so():
    sentence = "It has <!-- figure: asic/axi kge --><!-- end --> kGE."
    assert STALE in filled(sentence, with_stale("asic/axi"))
    assert STALE not in filled(sentence, with_stale())


def test_a_table_cannot_leave_out_the_mark(monkeypatch):
    monkeypatch.setitem(TABLES, "bare", lambda view: str(view["asic/axi"]["kge"]))
    with pytest.raises(InputError, match="without its mark"):
        filled("<!-- table: bare --><!-- end -->", with_stale("asic/axi"))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<!-- table: none --><!-- end -->", "nothing is named"),
        ("A <!-- figure: cycles/board none --><!-- end -->", "nothing is named"),
        ("<!-- table: asic -->\nprose\n<!-- table: axi --><!-- end -->", "lacks its partner"),
        ("<!--table: asic--><!-- end -->", "misspelt"),
        ("A\n<!-- figure: cycles/board cycles --><!-- end -->", "starts a line"),
    ],
)
def test_a_bad_marker_is_refused(page, cause):
    with pytest.raises(InputError, match=cause):
        filled(page, View(RECORD))
