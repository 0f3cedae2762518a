"""CUDA 12's assembler, linker and maths library: LLVM 19 rejects the images of CUDA 13's."""

import os
import shutil
from pathlib import Path

from offlab.errors import OfflabError
from offlab.toolchain.libraries import output_of

FILES = ("bin/ptxas", "bin/nvlink", "nvvm/libdevice/libdevice.10.bc")
PACKAGES = ("cuda-nvcc-tools=12.6", "cuda-nvvm-tools=12.6")


def is_cuda12(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in FILES):
        return False
    return "release 12." in output_of(folder / "bin/ptxas", "--version")


def find_cuda12(named: Path | None, scratch: Path) -> Path:
    """The named or an installed CUDA 12, or else conda-forge's, downloaded into `scratch`."""
    if named:
        if not is_cuda12(named):
            raise OfflabError(
                f"{named} is not CUDA 12: it must hold {', '.join(FILES)} of release 12"
            )
        return named
    variables = ("OFFLAB_CUDA_PATH", "CUDA12", "CUDA_HOME")
    places = [Path(os.environ[name]) for name in variables if os.environ.get(name)]
    for place in [*places, *sorted(Path("/usr/local").glob("cuda-12*"), reverse=True)]:
        if is_cuda12(place):
            return place
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        raise OfflabError(
            "no CUDA 12 was found. Name one with --cuda DIR, install micromamba or conda so that "
            "it can be downloaded, or pass --no-cuda if the cluster has its own or needs none"
        )
    output_of(
        conda, "create", "-q", "-y", "-p", scratch, "-c", "conda-forge", "--no-deps", *PACKAGES
    )
    return scratch


def copy_cuda12(source: Path, target: Path) -> None:
    for name in FILES:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / name, target / name)
    (target / "include").mkdir()  # Clang does not recognise a CUDA without this folder.
