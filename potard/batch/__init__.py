"""Running a whole exam, and scoring the result."""
