"""Getting text out of files, for the library and for exams."""
