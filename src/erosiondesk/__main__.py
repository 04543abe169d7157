import sys

from erosiondesk.cli.main import main

sys.exit(main())
