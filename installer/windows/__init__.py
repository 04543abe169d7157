"""The Windows setup program, which is built and tried on Linux."""
