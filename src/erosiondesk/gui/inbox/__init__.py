"""What happens when an e-mail, a form or any other file is dropped on the window."""
