"""What C needs to know to lay out a program's jobs, for the driver and for a CPU's library."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from paircore.curves import Curve
from paircore.formats.elements import flattened
from paircore.jobs import tables
from paircore.jobs.layout import Chunks, Each, Field, Interleaved, Layout, Part, bits
from paircore.jobs.task import to_words
from paircore.microcode.options import Option

_INTRODUCTION = """\
/* Jobs. A number is {0}_WORDS words, lowest first, and a flag is one word that is 0 or 1. Chunks
 * and scalars differ in size from one build to another, so take every size from here. */"""
_LAYOUTS = """\
/* Each job below has its _ENTRY, the _OPTIONS that select it, and the _WORDS of each field.
 * _IN_WORDS(items) and _OUT_WORDS(items) are the whole job's, or the most where they vary. */"""


@dataclass(frozen=True)
class Descriptor:
    prefix: str
    curve: Curve
    integer_words: int
    entries: Sequence[str]
    layouts: Sequence[Layout] = ()

    def text(self, options: Iterable[Option] = Option) -> str:
        curve, size = self.curve, self.integer_words
        sizes = [("WORDS", size, ""), ("R_BITS", curve.r.bit_length(), "")]
        arrays = {"P": to_words([curve.p], size), "R": to_words([curve.r], size)}
        for name, point in (("G1", flattened(curve.g1)), ("G2", flattened(curve.g2))):
            arrays[f"{name}_GENERATOR_WORDS"] = [*to_words(point, size), 0]
        blocks = [
            _INTRODUCTION.format(self.prefix),
            self.enum(sizes),
            "/* The modulus and the groups' order as numbers, and the generators as fields. */",
            *(f"#define {self.prefix}_{name} {_array(words)}" for name, words in arrays.items()),
            "/* Options, to be joined with |. A job's own _OPTIONS use some of the same bits. */",
            self.enum((bit.name, 1 << bit, tables.OPTIONS[bit]) for bit in options),
            self.enum((f"ENTRY_{name}", i, "") for i, name in enumerate(self.entries)),
            _LAYOUTS if self.layouts else "/* The README lists what each entry takes and gives. */",
            *map(self._job, self.layouts),
        ]
        return "\n\n".join(blocks)

    def enum(self, members: Iterable[tuple[str, int, str]]) -> str:
        texts, values, abouts = zip(*members, strict=True)
        names = _distinct(self.prefix, zip(texts, values, strict=True))
        lines = (
            f"{_comment([about], '    ') * bool(about)}    {name} = {value:d},"
            for name, value, about in zip(names, values, abouts, strict=True)
        )
        return "\n".join(["enum {", *lines, "};"])

    def _job(self, job: Layout) -> str:
        members = [("ENTRY", self.entries.index(job.entry), ""), ("OPTIONS", bits(job.options), "")]
        members += dict.fromkeys(self._members([*job.inputs, job.output]))
        about = [
            f"{job.about}. Items: {job.item or 'none'}. You may add {tables.allowed(job)}.",
            f"In: {tables.sentence(job.inputs)}.",
            f"Out: {tables.sentence([job.output])}.",
        ]
        sizes = (
            f"#define {_name(self.prefix, job.name)}_{side}_WORDS(items) ({self._size(parts)})"
            for side, parts in {"IN": job.inputs, "OUT": [job.output]}.items()
        )
        enum = self.enum((f"{job.name}_{name}", value, text) for name, value, text in members)
        return _comment(about) + "\n".join([enum, *sizes])

    def _members(self, parts: Iterable[Part]) -> Iterator[tuple[str, int, str]]:
        for part in parts:
            match part:
                case Field():
                    yield f"{part.name}_WORDS", self._words(part), part.about
                    yield from ((f"{part.name}_{name}", value, "") for name, value in part.shape)
                case Interleaved(field, steps):
                    yield from (*self._members([field]), (f"{field.name}_STEPS", steps, ""))
                case Chunks(size, inner):
                    yield from (("CHUNK", size, ""), *self._members(inner))
                case Each(inner):
                    yield from self._members(inner)

    def _words(self, part: Field | Each | Interleaved) -> int:
        """Once, or for one item."""
        if isinstance(part, Field):
            return part.numbers * self.integer_words + part.flags
        steps = part.steps if isinstance(part, Interleaved) else 1
        return steps * sum(map(self._words, tables.fields_in([part])))

    def _size(self, parts: Iterable[Part], times: str = "(size_t)1") -> str:
        """As an expression of `items`, where the parts come that many `times`."""
        once, each, terms = 0, 0, []
        for part in parts:
            if isinstance(part, Chunks):
                chunks = f"((size_t)(items) + {part.size - 1}) / {part.size}"
                terms.append(self._size(part.parts, f"({chunks}{' + !(items)' * part.at_least})"))
            elif isinstance(part, Field):
                once += self._words(part)
            else:
                each += self._words(part)
        counts = {times: once, "(size_t)(items)": each}
        return " + ".join([*(f"{n} * {count}" for count, n in counts.items() if n), *terms]) or "0"


def entry_names(prefix: str, entries: Sequence[str]) -> list[tuple[str, str]]:
    """Each with its name in C."""
    names = _distinct(prefix, ((f"ENTRY_{name}", i) for i, name in enumerate(entries)))
    return [*zip(entries, names, strict=True)]


def _distinct(prefix: str, members: Iterable[tuple[str, int]]) -> list[str]:
    """Of two names that differ only in their punctuation, the later gets its value appended."""
    names: list[str] = []
    for text, value in members:
        name = _name(prefix, text)
        while name in names:
            name += f"_{value}"
        names.append(name)
    return names


def _name(prefix: str, text: str) -> str:
    return f"{prefix}_{re.sub('[^A-Z0-9]', '_', text.upper())}"


def _comment(paragraphs: Iterable[str], indent: str = "") -> str:
    lines = [line for text in paragraphs for line in textwrap.wrap(text, 94 - len(indent))]
    return f"{indent}/* " + f"\n{indent} * ".join(lines) + " */\n"


def _array(words: Iterable[int]) -> str:
    rows = textwrap.wrap(", ".join(f"{word:#010x}" for word in words), 94)
    return "{ \\\n    " + " \\\n    ".join(rows) + "}"
