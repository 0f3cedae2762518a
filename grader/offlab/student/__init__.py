"""The student's loop: checking an answer, progress, hints and starting again."""
