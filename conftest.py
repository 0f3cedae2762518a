"""Makes `pytest --submission=DIR` work in this folder with nothing installed."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "grader"))
pytest_plugins = ["offlab.pytest_plugin"]
