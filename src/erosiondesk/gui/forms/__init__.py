"""The parts that forms and dialogs are built from."""
