"""Deadlines, extensions and what lateness costs."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from offlab.grading.course import Course, Extension
from offlab.grading.marks import Mark, format_points
from offlab.intake.model import Answer

DAY = 24 * 60 * 60


def _instant(moment: datetime, course: Course) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=course.timezone)).timestamp()


def due(course: Course, lab_id: str, extensions: Iterable[Extension]) -> float | None:
    """The latest of the deadline and a student's extensions, as a timestamp."""
    deadline = course.rules(lab_id).deadline
    if deadline is None:
        return None
    extended = [
        e.until or deadline + timedelta(days=e.days) for e in extensions if e.lab in (None, lab_id)
    ]
    return max(_instant(moment, course) for moment in (deadline, *extended))


def apply_lateness(mark: Mark, answer: Answer, deadline: float | None, course: Course) -> None:
    if answer.submitted_at is None or deadline is None:
        mark.late = answer.late
        if answer.late:
            lacking = "deadline" if answer.submitted_at else "trusted time of submission"
            mark.notes.append(f"flagged late; with no {lacking}, nothing is deducted")
        return
    policy = course.late
    over = _instant(answer.submitted_at, course) - deadline
    if over <= policy.grace_minutes * 60:
        return
    days = math.ceil(over / DAY)
    percent = min(policy.max_percent, days * policy.percent_per_day)
    mark.late = True
    mark.late_penalty = round(mark.points * percent / 100, 2)
    mark.points = round(mark.points - mark.late_penalty, 2)
    mark.notes.append(f"{days} day{'s' * (days > 1)} late: {format_points(percent)}% off")
