"""What a maintainer does with findings: accept, fix, verify."""
