"""Attaching, listing and viewing a case's documents: plans, photos and scans."""
