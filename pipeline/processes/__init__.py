"""Starting and ending other programs, alike on every system."""
