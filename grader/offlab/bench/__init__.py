"""Solutions against yardsticks. The judge does the timing; this package asks and tabulates."""
