"""Questions, exams, their file formats and their scoring."""
