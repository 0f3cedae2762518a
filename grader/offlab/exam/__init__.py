"""offlab's checks of itself and of the machine: `verify` and `doctor`."""
