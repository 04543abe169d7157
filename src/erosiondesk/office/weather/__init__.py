"""The village's rain record."""
