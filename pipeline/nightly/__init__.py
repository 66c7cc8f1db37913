"""The unattended run: the check itself, its schedule and its alerts."""
