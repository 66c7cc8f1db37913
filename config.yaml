# docs/configuration.md describes every key. All are optional.

schedule: "17 3 * * *"   # for `docfresh schedule`, as cron reads it
timezone: UTC
max_age_days: 90         # an older lastVerified is overdue
mark_stale: false        # true: check keeps each sheet's "stale" field up to date
notify: []               # Apprise URLs, such as "${DOCFRESH_NOTIFY}"

fetch:
  per_host: 4            # requests in flight to one host
  timeout: 30            # seconds for one whole fetch

sheets:
  antigravity-cli:       # the "id" in data/antigravity-cli.json
    # agy installs to ~/.local/bin, which cron's PATH lacks; `docfresh schedule --print cron` sets it.
    version: [agy, --version]
    # Add a help command only after trying it somewhere harmless: `agy plugin uninstall --help` really uninstalls.
    help:
      - [agy, --help]
      - [agy, plugin, --help]
      - [agy, mcp, --help]
    env:
      AGY_CLI_DISABLE_AUTO_UPDATE: "true"   # keeps one version for the whole run; agy ignores "1"
    update: [agy, update]                   # run only by `check --update`
    index: https://antigravity.google/llms.txt
    changelog: https://antigravity.google/docs/changelog.md
    changelog_heading: CLI                  # that page covers several products
