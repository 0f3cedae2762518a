"""Makes `python -m offlab` the same as `offlab`."""

from offlab.cli import main

if __name__ == "__main__":
    main()
