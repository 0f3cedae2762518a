import itertools
from types import SimpleNamespace

import pytest
from downloads import SKELETON, as_bytes, write_tree, zipped

from offlab.intake import collect


@pytest.fixture
def take(tmp_path):
    """Runs intake for saxpy and dot on files, as a folder or a zip."""
    write_tree(tmp_path, {f"skeletons/{lab}.c": SKELETON.format(lab) for lab in ("saxpy", "dot")})
    labs = [SimpleNamespace(id=i, skeleton=tmp_path / f"skeletons/{i}.c") for i in ("saxpy", "dot")]
    numbers = itertools.count()

    def run(files, *, as_zip=False, roster=None, known=()):
        path = files
        if isinstance(files, dict):
            path = tmp_path / f"download{next(numbers)}"
            path.write_bytes(zipped(files)) if as_zip else write_tree(path, files)
        if roster is not None:
            (tmp_path / "roster.csv").write_bytes(as_bytes(roster))
        return collect(path, labs, roster and tmp_path / "roster.csv", known)

    return run
