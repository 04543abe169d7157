"""Case work: applications, the timeline, plan reviews, inspections and documents."""
