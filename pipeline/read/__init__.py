"""Markdown, HTML and help text to passages; passages to names and facts. Pure."""
