"""What a command accepts, the commands of a shell line, and whether the one fits the other."""
