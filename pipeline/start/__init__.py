"""A new workspace, from a sheet or from a program and its docs."""
