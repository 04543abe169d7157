"""Taking an application at the counter, and editing a case's details."""
