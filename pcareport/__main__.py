import sys

from pcareport.cli import main

sys.exit(main())
