"""Run fontsearch from a checkout: `python cli.py query --emotion happy`."""

from fontsearch.cli import main

if __name__ == "__main__":
    main()
