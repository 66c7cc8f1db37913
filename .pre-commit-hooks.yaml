- id: docfresh-lint
  name: docfresh lint
  description: Check a repository's command lines against a program's --help. Give `--program` and any other options in `args`.
  entry: docfresh lint
  language: python
  # A new version of the program breaks files that the commit does not touch, so the whole repository is read.
  pass_filenames: false
  always_run: true
