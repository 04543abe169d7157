"""The plans, photos and scans that are attached to cases."""
