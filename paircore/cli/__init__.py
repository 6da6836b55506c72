"""The command line. Its imports wait until `main` can catch Ctrl-C."""

import sys


def main(arguments: list[str] | None = None) -> int:
    try:
        import signal

        # Raised within an import, an interrupt may be lost or become another error: hold it back.
        endings = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        held = signal.pthread_sigmask(signal.SIG_BLOCK, endings)
        try:
            from paircore.cli.commands import execute, prepare

            prepare()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, held)
        return execute(arguments)
    except KeyboardInterrupt:
        print("paircore: interrupted", file=sys.stderr)
        return 130  # as a shell reports SIGINT
