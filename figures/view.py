"""The record as a table sees it, and the Markdown that tables are made of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from paircore.benchmarks.recorded import STALE_MARK, Figures

Cell = str | float | None


@dataclass
class View:
    """Notes which entries are read, so that no stale one is shown without its mark."""

    entries: Mapping[str, Figures]
    read: set[str] = field(default_factory=set)

    def __getitem__(self, name: str) -> Mapping[str, float]:
        self.read.add(name)
        return self.entries[name].values

    def under(self, prefix: str) -> list[str]:
        """The rest of each name that starts with the prefix."""
        return [name.removeprefix(prefix) for name in self.entries if name.startswith(prefix)]

    def cycles(self, name: str) -> float | None:
        name = f"cycles/{name}"
        return self[name]["cycles"] if name in self.entries else None

    def mark(self, *names: str) -> str:
        return STALE_MARK * any(self.entries[name].stale for name in names)

    def setting(self, prefix: str) -> str:
        found = (entry.setting for name, entry in self.entries.items() if name.startswith(prefix))
        return " or ".join(dict.fromkeys(filter(None, found)))


def text(cell: Cell) -> str:
    """Whole numbers in full, and others to three digits at least."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, int) or cell >= 99.95:
        return f"{cell:,.0f}"
    return f"{cell:#.3g}"


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    lines = [headers, ["---"] * len(headers), *([*map(text, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |".replace("  ", " ") for line in lines)
