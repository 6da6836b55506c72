"""The command line, as a process."""

import sys

COMMAND = [sys.executable, "-c", "import sys, paircore.cli; sys.exit(paircore.cli.main())"]
