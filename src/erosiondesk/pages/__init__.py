"""Reading PDFs and pictures, with no Qt. The libraries that decode them load on first use."""
