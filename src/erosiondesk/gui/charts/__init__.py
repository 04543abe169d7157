"""The chart widgets and the Charts screen. Importing them loads pyqtgraph and pandas."""
