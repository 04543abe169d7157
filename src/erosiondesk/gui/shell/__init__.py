"""Starting the program, the main window, and moving between offices and screens."""
