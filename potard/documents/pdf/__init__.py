"""PDF: its lines are read in a process of their own, then laid out as headings and text."""
