"""Writing tables and printouts as workbooks, CSV files and PDFs."""
