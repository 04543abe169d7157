"""The public weather services. Nothing about any case is ever sent to them."""
