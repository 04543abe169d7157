"""The map in the window. Importing any of these modules loads shapely."""
