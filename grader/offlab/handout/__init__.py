"""A copy of the course that works alone and holds no solution."""
