"""A lab course in OpenMP target offload, with an autograder."""

__version__ = "0.1.0"
