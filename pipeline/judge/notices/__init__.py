"""Notices tell of what changes no verdict."""
