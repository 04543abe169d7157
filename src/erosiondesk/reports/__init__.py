"""Output: workbooks, letters and other PDFs, calendar files, and chart data."""
