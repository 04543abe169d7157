"""What goes out: workbooks, letters and other PDFs, calendar files, and the series of charts."""
