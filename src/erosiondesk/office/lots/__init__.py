"""The lots of a development, each of which is a case of its own."""
