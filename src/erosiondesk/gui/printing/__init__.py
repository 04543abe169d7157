"""Drawing, previewing and printing PDFs and pictures."""
