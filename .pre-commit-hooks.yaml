- id: docfresh-lint
  name: docfresh lint
  description: Check the command lines in docs against a program's --help. Name the program in `args`.
  entry: docfresh lint
  language: python
  files: \.(md|mdx|markdown|mdc|rst|cheat)$
  exclude: (?i)(^|/)(change(log)?s?|history|news|releases?([-_]?notes)?|blog|upgrading|migrat(ion|ing)[\w-]*)[./]
  require_serial: true  # so that each --help runs once
