"""Replaying a case's timeline under the rules, to find its status and deadlines."""
