"""Helpers for the tests in this folder."""

import csv
import json
import socket
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def wait_until(condition, what):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


def processes_in(folder):
    """Live processes that name `folder` in their command, or work in it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_bytes().decode(errors="replace")
            if command and str(folder) in command + str((process / "cwd").readlink()):
                found.append(command)
    return found


@contextmanager
def listener():
    """Yields a loopback port, and a function that says whether anybody has connected."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)

        def called():
            with suppress(BlockingIOError):
                server.accept()[0].close()
                return True
            return False

        yield server.getsockname()[1], called


def write_class(folder, students):
    """`students` is {id: {file name: text}}."""
    for student, answers in students.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        for name, text in answers.items():
            (folder / student / name).write_text(text)
    return folder


def grades(out):
    with (out / "grades.csv").open(newline="") as file:
        return {row.pop("student"): row for row in csv.DictReader(file)}


def lab_result(out, student, lab):
    document = json.loads((out / "students" / student / "result.json").read_text())
    return next(entry for entry in document["labs"] if entry["lab"] == lab)


def error_codes(result):
    return {finding["code"] for finding in result["findings"] if finding["severity"] == "error"}


def saxpy_source(before="", maps="map(to: x[0:n]) map(tofrom: y[0:n])", top="", after=""):
    """A right answer, unless the arguments spoil it."""
    return f"""#include "saxpy.h"
{top}
void saxpy(size_t n, float a, const float *x, float *y) {{
  {before}
#pragma omp target teams distribute parallel for {maps}
  for (size_t i = 0; i < n; i++)
    y[i] += a * x[i];
  {after}
}}
"""
