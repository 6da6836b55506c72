"""What the long verification runs printed."""

from figures.view import View, table

_SOAK = (
    "{cycles:,} cycles of {programs:,} programs, {products:,} products, {aborts:,} aborts and "
    "{resets:,} resets; {mismatches} mismatches"
)


def _share(part: float, whole: float, what: str) -> str:
    return f"{part:,} of {whole:,} {what}, {part / whole:.1%}"


def long_runs(view: View) -> str:
    soak, coverage, mutation = (view[f"runs/{name}"] for name in ("soak", "coverage", "mutation"))
    covered = (_share(coverage[f"covered_{k}"], coverage[k], k) for k in ("lines", "points"))
    caught = mutation["caught_unseen"] + mutation["caught_seen"]
    return table(
        ("command", "target", "measured", "core-minutes"),
        [
            [
                "`make soak`",
                "10^8 cycles, 10^6 products, 1,000 aborts, 1,000 resets",
                _SOAK.format_map(soak),
                soak["minutes"],
            ],
            ["`make coverage`", "98% of lines", "; ".join(covered), coverage["minutes"]],
            [
                "`make mutation`",
                "95% of the non-equivalent mutants, of 200 or more",
                f"{caught} of {caught + mutation['surviving']}; "
                f"{mutation['equivalent']} more are equivalent",
                "{fewest_minutes} to {most_minutes}".format_map(mutation),
            ],
        ],
    )


def mutants(view: View) -> str:
    labels = {
        "mutants": "possible",
        "drawn": "drawn",
        "caught_unseen": "caught by tests that were written without seeing them",
        "caught_seen": "caught by tests that were written for them",
        "equivalent": "equivalent",
        "surviving": "surviving",
    }
    return table(("mutants", ""), ([text, view["runs/mutation"][k]] for k, text in labels.items()))


def caught_unseen(view: View) -> str:
    run = view["runs/mutation"]
    return _share(run["caught_unseen"], run["drawn"] - run["equivalent"], "mutants")
