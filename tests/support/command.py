"""The command line, as a process."""

import sys

COMMAND = [sys.executable, "-m", "paircore"]
