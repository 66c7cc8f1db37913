name: docfresh lint
description: Check the command lines in docs, scripts and workflows against a program's --help, and mark the wrong ones.

inputs:
  program:
    description: The program whose lines to check, which an earlier step has installed. For several, give one a line.
    required: true
  paths:
    description: Files, folders or globs, one a line.
    default: .
  subcommands:
    description: Also run --help for each listed subcommand that the files use.
    default: "false"
  docs:
    description: Pages that define what help leaves out, one URL a line.
    default: ""
  exclude:
    description: Globs of files or folders to leave out, one a line.
    default: ""
  baseline:
    description: A file that `--update-baseline` wrote. Only what has gone wrong since then fails.
    default: ""
  update-baseline:
    description: Write the baseline anew. A later step must commit it.
    default: "false"
  undocumented:
    description: Also warn of subcommands and options that no file names.
    default: "false"
  sarif:
    description: Write SARIF to this file, in place of annotations.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false  # the program that is checked keeps its own Python
    - name: Install docfresh
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Away from /opt/hostedtoolcache, this Python cannot find its own library. Only these two steps are told where.
        export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${PYTHON%/bin/*}/lib"
        "$PYTHON" -m venv "$RUNNER_TEMP/docfresh"
        "$RUNNER_TEMP/docfresh/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LINT_PROGRAMS: ${{ inputs.program }}
        LINT_PATHS: ${{ inputs.paths }}
        LINT_SUBCOMMANDS: ${{ inputs.subcommands }}
        LINT_DOCS: ${{ inputs.docs }}
        LINT_EXCLUDE: ${{ inputs.exclude }}
        LINT_BASELINE: ${{ inputs.baseline }}
        LINT_UPDATE_BASELINE: ${{ inputs.update-baseline }}
        LINT_UNDOCUMENTED: ${{ inputs.undocumented }}
        LINT_SARIF: ${{ inputs.sarif }}
      run: |
        export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${PYTHON%/bin/*}/lib"
        command=("$RUNNER_TEMP/docfresh/bin/docfresh" lint)
        paths=()
        while read -r line; do if [ -n "$line" ]; then command+=("--program=$line"); fi; done <<< "$LINT_PROGRAMS"
        while read -r line; do if [ -n "$line" ]; then command+=("--docs=$line"); fi; done <<< "$LINT_DOCS"
        while read -r line; do if [ -n "$line" ]; then paths+=("$line"); fi; done <<< "$LINT_PATHS"
        while read -r line; do if [ -n "$line" ]; then command+=("--exclude=$line"); fi; done <<< "$LINT_EXCLUDE"
        if [ -n "$LINT_BASELINE" ]; then command+=("--baseline=$LINT_BASELINE"); fi
        if [ "$LINT_UPDATE_BASELINE" = true ]; then command+=(--update-baseline); fi
        if [ "$LINT_UNDOCUMENTED" = true ]; then command+=(--undocumented); fi
        if [ "$LINT_SUBCOMMANDS" = true ]; then command+=(--subcommands); fi
        if [ -n "$LINT_SARIF" ]; then
          "${command[@]}" --sarif -- "${paths[@]}" > "$LINT_SARIF"
        else
          "${command[@]}" --annotate -- "${paths[@]}"
        fi
