"""The entry point for `python -m erosiondesk`."""

import sys

from erosiondesk.cli.main import main

sys.exit(main())
