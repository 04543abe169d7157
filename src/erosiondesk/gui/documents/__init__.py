"""Plans, photos and scans."""
