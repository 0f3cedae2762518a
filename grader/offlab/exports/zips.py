"""Zips that are the same, byte for byte, for the same files."""

import io
import stat
import zipfile
from collections.abc import Mapping


def file_mode(content: bytes) -> int:
    """Scripts are told by their first line, since a wheel or a Windows copy loses the mode."""
    return 0o755 if content.startswith(b"#!") else 0o644


def make_zip(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in sorted(files.items()):
            info = zipfile.ZipInfo(name)
            info.external_attr = (stat.S_IFREG | file_mode(content)) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()
