"""The open office, its transactions, and the records that everything else builds on."""
