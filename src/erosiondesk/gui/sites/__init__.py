"""The screens for active sites: village inspections, the permittee's log, and rain."""
