"""How records look: shared by the command line, the terminal UI and the HTML report."""
