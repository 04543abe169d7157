"""The Windows setup program, which is built and tested on Linux."""
