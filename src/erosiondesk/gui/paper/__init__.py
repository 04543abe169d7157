"""Letters, reports and the case file: previewing, printing and saving them."""
