"""Puts results, charts and pictures on one page that needs no other file and no network."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from offlab.files import write_atomically
from offlab.grading.marks import format_points
from offlab.judge import Result
from offlab.pictures.charts import charts
from offlab.pictures.images import load_picture
from offlab.pictures.units import quantity
from offlab.student.checking import Checked


def write_page(path: Path, done: list[Checked], pictures: Path) -> None:
    """`pictures` has a folder for each lab, with the images that its judge wrote."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["points"] = format_points
    labs = [_section(checked, pictures / checked.lab.id) for checked in done]
    write_atomically(path, templates.get_template("page.html.j2").render(labs=labs))


def _section(checked: Checked, folder: Path) -> dict[str, Any]:
    result, device = checked.result, checked.result.get("device") or {}
    return {
        "lab": checked.lab,
        "result": result,
        "mark": checked.mark,
        "on_gpu": device.get("kind") == "gpu",
        "device": device.get("name") if device.get("kind") == "gpu" else "the CPU device",
        "lines": dict(enumerate(checked.source.split("\n"), 1)),
        "figures": _figures(result),
        "charts": charts(result),
        "pictures": [load_picture(entry, folder) for entry in result.get("pictures") or []],
    }


def _figures(result: Result) -> dict[str, str]:
    timing, moved = result.get("timing") or {}, result.get("transfers") or {}
    figures = {}
    if timing.get("measured"):
        figures = {
            "Serial": quantity(timing["serial_s"], "s"),
            "Kernels": quantity(timing["kernel_s"], "s"),
            "Transfers": quantity(timing["transfer_s"], "s"),
            "Whole call": quantity(timing["total_s"], "s"),
            "Speedup, kernels": f"{timing['kernel_speedup']:.3g}×",
            "Speedup, whole call": f"{timing['speedup']:.3g}×",
        }
    if moved.get("launches"):
        figures["Copied in"] = quantity(moved["to_device_bytes"], "B")
        figures["Copied back"] = quantity(moved["from_device_bytes"], "B")
        figures["Launches"] = str(moved["launches"])
    return figures
