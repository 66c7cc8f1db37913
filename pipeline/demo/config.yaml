fetch:
  private_hosts: [127.0.0.1]
sheets:
  kiln:
    version: [kiln, --version]
    help:
      - [kiln, --help]
    env: {PATH: "$path"}
    pins:
      - {cmd: Lid, exempt: Advice from the sheet's author.}
