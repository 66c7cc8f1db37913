"""Findings to text. Pure."""
