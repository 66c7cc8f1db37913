"""A sheet and two sets of pages to verdicts and findings. Pure."""
