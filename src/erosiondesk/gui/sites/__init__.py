"""Sites at work: visits, the permittee's log, and rain."""
