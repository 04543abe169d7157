"""Drawing charts. pyqtgraph and pandas load with these modules."""
