"""Cases: their details, applications, timelines, reviews and sites, and finding them."""
