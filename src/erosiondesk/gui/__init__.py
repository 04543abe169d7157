"""The desktop interface. It is the only code that uses Qt."""
