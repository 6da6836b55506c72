"""Synthesises the manual's configurations, and records their figures for `paircore bench`."""

import json
from dataclasses import fields

from paircore import synth
from paircore.benchmarks.recorded import RECORD, Recorded, recorded_figures


def main() -> None:
    rows = []
    for old in recorded_figures():
        result = synth(curve=old.curve, profile=old.profile, multiplier=old.multiplier)
        rows.append({field.name: getattr(result, field.name) for field in fields(Recorded)})
        print(rows[-1], flush=True)
    lines = ",\n".join(f"  {json.dumps(row)}" for row in rows)
    RECORD.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
