"""`docfresh lint`: files against their programs' help, with no config and no history."""
