"""The subcommands, and how their failures are reported."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from threading import current_thread, main_thread

import click

from paircore.cli.abe import abe
from paircore.cli.bench import bench
from paircore.cli.checks import check, groth16, kzg_verify, precompile
from paircore.cli.curve import curve
from paircore.cli.demo import demo
from paircore.cli.export import export
from paircore.cli.images import compile_, run
from paircore.cli.listing import listing
from paircore.cli.mul import mul
from paircore.cli.output import spinner, warnings_as_lines
from paircore.cli.pair import pair, precompute
from paircore.cli.signatures import (
    bls_aggregate,
    bls_check_proof,
    bls_keygen,
    bls_prove,
    bls_sign,
    bls_verify,
    hash_,
)
from paircore.cli.soc import soc
from paircore.cli.sweep import sweep
from paircore.cli.synth import synth
from paircore.cli.with_verilator import with_verilator
from paircore.errors import PaircoreError
from paircore.toolchain import progress


@click.group(
    commands=[
        pair,
        precompute,
        check,
        precompile,
        kzg_verify,
        groth16,
        mul,
        hash_,
        bls_keygen,
        bls_sign,
        bls_aggregate,
        bls_verify,
        bls_prove,
        bls_check_proof,
        abe,
        compile_,
        run,
        curve,
        synth,
        bench,
        sweep,
        soc,
        listing,
        export,
        with_verilator,
        demo,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="paircore")
def commands() -> None:
    """Simulate and synthesise the paircore pairing processor."""


def prepare() -> None:
    progress.display.set(spinner)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the locale lacks
    for ending in (signal.SIGTERM, signal.SIGHUP):  # as Ctrl-C, so that running tools end too
        if signal.getsignal(ending) is signal.SIG_DFL and current_thread() is main_thread():
            signal.signal(ending, signal.default_int_handler)


def execute(arguments: Sequence[str] | None) -> int:
    """Every failure is one line on standard error, and an exit status."""
    try:
        with warnings_as_lines():
            return int(commands.main(arguments, prog_name="paircore", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        click.echo(f"paircore: {' '.join(error.format_message().split())}", err=True)
        return error.exit_code
    except PaircoreError as error:
        click.echo(f"paircore: {error}", err=True)
        return error.exit_status
    except click.Abort:
        raise KeyboardInterrupt from None
    except SystemExit as ending:
        # Click exits with 1 when the reader of a pipe has gone, which here would mean "false".
        if ending.code == 1:
            return 128 + signal.SIGPIPE
        raise
    except OSError as error:
        # Most likely standard output itself, which Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        click.echo(f"paircore: {error}", err=True)
        return PaircoreError.exit_status
    except Exception as error:
        if os.environ.get("PAIRCORE_DEBUG"):
            raise
        click.echo(f"paircore: internal error: {error!r}; PAIRCORE_DEBUG=1 shows where", err=True)
        return PaircoreError.exit_status
