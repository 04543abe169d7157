"""E-mail as files: reading saved messages, and writing unsent ones. Nothing here uses a network."""
