"""What leaves the office: workbooks and calendar files."""
