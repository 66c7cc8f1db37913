"""Then against now, with no row in sight: one alignment, its changes, and which of them are cosmetic. Pure."""
