"""Sheets in each of their formats: rows in; byte-exact edits and the date out."""
