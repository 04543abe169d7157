"""The command-line interface, which also launches the window."""
