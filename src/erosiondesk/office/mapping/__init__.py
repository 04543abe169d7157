"""The village's map, where each site is on it, and the inspector's round."""
