"""From a download of a class's work to each student's answer files."""

from offlab.intake.collect import collect
from offlab.intake.model import Answer, Intake, Student, Unclaimed

__all__ = ["Answer", "Intake", "Student", "Unclaimed", "collect"]
