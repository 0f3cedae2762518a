"""Finds the shared libraries that a set of programs needs, and replaces the unused giants."""

import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from offlab.errors import OfflabError

# LLVM links these for features that offloading never reaches: the static analyser's solver,
# Windows manifests, debuginfod and line editing. With what they pull in they are 80 MB.
UNUSED = re.compile(r"lib(z3|xml2|curl(-gnutls)?|edit)\.so")

STUB_BODY = """\
#include <stdio.h>
#include <stdlib.h>
static void absent(const char *name) {
  fprintf(stderr, "%s is not part of the packed toolchain\\n", name);
  abort();
}
"""


def output_of(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise OfflabError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise OfflabError(f"{command[0]} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout


def dependencies(files: Iterable[Path]) -> dict[str, Path]:
    """Each library the files load, by soname, without descending into the unused ones."""
    found: dict[str, Path] = {}
    queue = list(files)
    while queue:
        file = queue.pop()
        resolved = dict(re.findall(r"(\S+) => (/.*) \(0x", output_of("ldd", file)))
        for name in re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", file)):
            if name in found or name.startswith("ld-linux"):
                continue
            if name not in resolved:
                raise OfflabError(f"{file} needs {name}, which is not installed")
            found[name] = Path(resolved[name])
            if not UNUSED.match(name):
                queue.append(found[name])
    return found


def loader_of(program: Path) -> Path:
    match = re.search(r"interpreter: (.+)\]", output_of("readelf", "-l", program))
    if not match:
        raise OfflabError(f"{program} is not a dynamically linked program")
    return Path(match[1])


def write_stub(library: Path, target: Path, clang: Path) -> None:
    """Write a library with the same symbols and versions, whose functions stop with a message."""
    by_version: dict[str, list[str]] = defaultdict(list)
    symbols = output_of("nm", "-D", "--defined-only", library)
    code = [STUB_BODY]
    for kind, name, version in re.findall(r"(?m) ([TDBR]) ([A-Za-z]\w*)(?:@@(\S+))?$", symbols):
        by_version[version].append(name)
        function = f'void {name}(void) {{ absent("{name}"); }}'
        code.append(function if kind == "T" else f"void *{name};")
    with tempfile.TemporaryDirectory() as folder:
        source, script = Path(folder, "stub.c"), Path(folder, "versions")
        source.write_text("\n".join(code))
        versions = [f"{v} {{ {'; '.join(group)}; }};\n" for v, group in by_version.items() if v]
        script.write_text("".join(versions) or "{ global: *; };")
        flags = ["-w", "-shared", "-fPIC", f"-Wl,-soname,{target.name},--version-script,{script}"]
        output_of(clang, *flags, source, "-o", target)
