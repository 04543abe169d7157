"""Letters: their kinds, their merge fields, and the record of those that were sent."""
