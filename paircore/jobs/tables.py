"""Layouts in words, for the manual, an export's README and the comments of its C header."""

from collections.abc import Iterable, Iterator, Sequence

from paircore.jobs.layout import Chunks, Each, Field, Interleaved, Layout, Part, bits
from paircore.microcode.options import Option


def sentence(parts: Sequence[Part]) -> str:
    return ", ".join(map(_phrase, parts)) or "nothing"


def _phrase(part: Part) -> str:
    match part:
        case Each(fields):
            return f"for each item [{sentence(fields)}]"
        case Interleaved(field, steps):
            return f"{steps} times [{_phrase(Each((field,)))}]"
        case Chunks(size, parts, at_least):
            least = ", and once if there are none" * at_least
            items = (
                f"each chunk of up to {size} items{least}" if size > 1 else "each chunk of 1 item"
            )
            return f"for {items} [{sentence(parts)}]"
    return f"`{part.name}` ({size_of(part)})"


def size_of(field: Field) -> str:
    sizes = {"number": field.numbers, "flag": field.flags}
    said = (f"{count} {unit}{'s' * (count > 1)}" for unit, count in sizes.items() if count)
    return "up to " * field.varies + " and ".join(said)


def fields_in(parts: Iterable[Part]) -> Iterator[Field]:
    for part in parts:
        match part:
            case (Field() as field) | Interleaved(field, _):
                yield field
            case Each(inner) | Chunks(_, inner):
                yield from fields_in(inner)


def allowed(layout: Layout) -> str:
    return ", ".join(f"`{Option(bit).name}`" for bit in layout.allows) or "no option"


def jobs_text(layouts: Sequence[Layout], entries: Sequence[str]) -> str:
    """As Markdown: a table of the jobs, one of their words, and one of their fields."""
    jobs = ["| job | entry | options | optional bits | items | result |", "|---" * 6 + "|"]
    words = ["| job | input | output |", "|---" * 3 + "|"]
    meanings: dict[str, dict[str, None]] = {}
    for job in layouts:
        start = f"{entries.index(job.entry)} | {bits(job.options):#04x} | {allowed(job)}"
        jobs.append(f"| `{job.name}` | {start} | {job.item or 'none'} | {job.about} |")
        words.append(f"| `{job.name}` | {sentence(job.inputs)} | {sentence([job.output])} |")
        for field in fields_in([*job.inputs, job.output]):
            meanings.setdefault(field.about, {})[f"`{field.name}`"] = None
    fields = ["| field | holds |", "|---|---|"]
    fields += (f"| {', '.join(names)} | {about} |" for about, names in meanings.items())
    return "\n\n".join("\n".join(table) for table in (jobs, words, fields))


def options_text(options: Iterable[Option] = Option) -> str:
    rows = (f"| `{bit.name}` | {1 << bit:#04x} | {OPTIONS[bit]} |" for bit in options)
    return "\n".join(["| option | mask | effect |", "|---|---|---|", *rows])


OPTIONS = {
    Option.VALIDATE: "Check the points even if NO_VALIDATE is set. They are checked by default",
    Option.PEER_POWER: "Return the fixed power of the pairing that blst and mcl return",
    Option.IS_ONE: "In place of each result, send one number: 1 if the result is 1, and 0 if not",
    Option.NO_VALIDATE: "Skip the curve and subgroup checks. Numbers must still be below p",
}
