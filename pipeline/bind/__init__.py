"""Rows to the text that they rest on, then and now. Pure."""
