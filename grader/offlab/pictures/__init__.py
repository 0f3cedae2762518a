"""The page that `offlab check --html` writes."""
