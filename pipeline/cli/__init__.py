"""Commands, progress and exit codes. Only this package prints."""
