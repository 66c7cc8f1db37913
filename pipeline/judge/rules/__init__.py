"""Each rule looks at one subject, then and now, and yields what it finds."""
