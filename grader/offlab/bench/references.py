"""Races a lab's answers against its reference, at the size that speed marks use."""

from dataclasses import replace
from pathlib import Path

from offlab.bench.measure import Row, race, steps_of
from offlab.build import Build
from offlab.judge import JudgeOptions
from offlab.labs import Lab

Pair = tuple[Path, Path]  # an answer, and the reference that it meets


def ladder(lab: Lab) -> list[Pair]:
    """In a lab with no marks for speed, the steps lead to the tuned solution."""
    reference = lab.speed_reference_path or lab.tuned
    return [(step, reference) for step in steps_of(lab)] if reference else []


def repeats(lab: Lab, count: int) -> list[Pair]:
    answer, reference = lab.solution, lab.speed_reference_path
    return [(answer, reference)] * count if answer and reference else []


def race_each(build: Build, lab: Lab, pairs: list[Pair], seed: int | None) -> list[Row]:
    """Each race has processes and inputs of its own, as each student's has."""
    rows = []
    for number, (answer, reference) in enumerate(pairs):
        own_seed = None if seed is None else seed ^ number
        options = JudgeOptions(gpu_only=True, seed=own_seed, timing=False, versus=reference)
        rows.append(replace(race(build, lab, answer, reference.name, options), best=False))
    return rows
