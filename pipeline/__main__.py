"""`python -m pipeline` is the `docfresh` command."""

from pipeline.cli.app import main

main()
