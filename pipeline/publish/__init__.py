"""Keeping reports/ whole and up to date, after a check and after each step."""
