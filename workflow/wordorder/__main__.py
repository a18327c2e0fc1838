import sys

from wordorder.cli.main import main

sys.exit(main())
