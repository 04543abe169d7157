"""Filing what arrives: messages, with their attachments, and other files."""
