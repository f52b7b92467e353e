name: rankmart
description: Evaluate search rankings, report on the pull request, and block regressions.
branding:
  icon: bar-chart-2
  color: blue

inputs:
  args:
    description: The command's flags, rules included. Quote as in a shell. Nothing is expanded.
    default: ""
  command:
    description: "`evaluate` for files, or `build` for the relations of a dbt project."
    default: evaluate
  compare-with-base:
    description: Measure drops from the base branch's build, which its own runs leave in the cache.
    default: "false"
  enforce:
    description: Fail when the gate fails or is inconclusive, or judging is incomplete.
    default: "true"
  comment:
    description: Keep a comment on the pull request up to date.
    default: "true"
  pay-without-cache:
    description: Call judges even under events whose runs cannot save the ledger to GitHub's cache.
    default: "false"
  id:
    description: Names the comment, the artifact and the caches. Give each use its own.
    default: default
  token:
    description: For the comment. It needs the permission to write to pull requests.
    default: ${{ github.token }}
  python:
    description: A Python that has rankmart already, with your adapter or judges. Skips the install.
    default: ""
  working-directory:
    description: Where paths in args start, and rankmart.yml is looked for.
    default: .

outputs:
  verdict:
    description: "`pass`, `fail`, `inconclusive`, `none` with no rules, or `error`."
    value: ${{ steps.evaluate.outputs.verdict || 'error' }}
  exit-code:
    description: 0 fine, 1 the gate failed, 2 an error, 3 inconclusive or incomplete.
    value: ${{ steps.evaluate.outputs.exit-code || '2' }}
  report:
    description: The folder with report.html, report.md, report.json, gate.xml and ledger.jsonl.
    value: ${{ steps.prepare.outputs.folder }}/report
  report-url:
    description: Where that folder can be downloaded.
    value: ${{ steps.upload.outputs.artifact-url }}

runs:
  using: composite
  steps:
    - id: prepare
      name: Check the inputs
      shell: bash
      env:
        ID: ${{ inputs.id }}
        SWITCHES: ${{ inputs.compare-with-base }} ${{ inputs.enforce }} ${{ inputs.comment }} ${{ inputs.pay-without-cache }}
        CHECKOUT: ${{ inputs.working-directory }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        if [[ ! $ID =~ ^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$ ]]; then
          echo "::error title=rankmart::id takes up to 64 letters, digits, dots, dashes and underscores."
          exit 2
        fi
        if [[ ! "$SWITCHES " =~ ^((true|false) ){4}$ ]]; then
          echo "::error title=rankmart::compare-with-base, enforce, comment and pay-without-cache take true or false."
          exit 2
        fi
        folder="$RUNNER_TEMP/rankmart/$ID"
        mkdir -p "$folder/report"
        # Until there is a report, so that an earlier commit's pass does not stay on display.
        echo "**rankmart: the evaluation did not finish.** The log says why." > "$folder/comment.md"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"
        # The event's base can lag behind the commit that GitHub merged the pull request onto.
        # cat-file shows the parents in a shallow checkout too.
        parents=$(git -C "$CHECKOUT" cat-file commit HEAD 2>/dev/null | sed -n '/^$/q; s/^parent //p' | xargs) || true
        if [[ $HEAD && $parents == *" $HEAD" ]]; then BASE=${parents%% *}; fi
        echo "base=$BASE" >> "$GITHUB_OUTPUT"

    - id: python
      if: inputs.python == ''
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install rankmart
      if: inputs.python == ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        venv="$RUNNER_TEMP/rankmart-venv"
        # Outside GitHub's own runners, this Python does not find its library by itself.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$venv"
        "$venv/bin/pip" install --quiet --no-deps --requirement requirements.lock
        "$venv/bin/pip" install --quiet --no-deps --no-build-isolation .
        printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$LD_LIBRARY_PATH" "$venv/bin/python" > "$venv/python"
        chmod +x "$venv/python"
        echo "python=$venv/python" >> "$GITHUB_OUTPUT"

    - name: Restore the ledger
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.folder }}/report/ledger.jsonl
        key: rankmart-ledger/${{ inputs.id }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: rankmart-ledger/${{ inputs.id }}/

    - name: Restore the base branch's build
      if: inputs.compare-with-base == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.folder }}/reference.duckdb
        key: rankmart-reference/${{ inputs.id }}/${{ github.base_ref || github.event.repository.default_branch }}/${{ steps.prepare.outputs.base }}/
        restore-keys: rankmart-reference/${{ inputs.id }}/${{ github.base_ref || github.event.repository.default_branch }}/

    - id: evaluate
      name: Evaluate and gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python || steps.install.outputs.python }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        COMPARE_WITH_BASE: ${{ inputs.compare-with-base }}
        BASE_COMMIT: ${{ steps.prepare.outputs.base || github.sha }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PAY_WITHOUT_CACHE: ${{ inputs.pay-without-cache }}
        EVENT: ${{ github.event_name }}
        REPOSITORY: ${{ github.repository }}
        HEAD_REPOSITORY: ${{ github.event.workflow_run.head_repository.full_name }}
      # With exec, the signal of a cancelled job reaches the judging.
      run: exec "$PYTHON" -P -m rankmart.cli.action

    - id: ledger
      name: Look for judgments
      if: always() && steps.prepare.outputs.folder
      shell: bash
      env:
        LEDGER: ${{ steps.prepare.outputs.folder }}/report/ledger.jsonl
      run: if [[ -s $LEDGER ]]; then echo "path=$LEDGER" >> "$GITHUB_OUTPUT"; fi

    - name: Save the ledger
      if: always() && steps.ledger.outputs.path
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.ledger.outputs.path }}
        key: rankmart-ledger/${{ inputs.id }}/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Save this branch's build
      if: steps.evaluate.outputs.exported
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.folder }}/reference.duckdb
        key: rankmart-reference/${{ inputs.id }}/${{ github.ref_name }}/${{ github.sha }}/${{ github.run_id }}-${{ github.run_attempt }}

    - id: upload
      name: Upload the report
      if: always() && steps.prepare.outputs.folder
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: rankmart-${{ inputs.id }}
        path: ${{ steps.prepare.outputs.folder }}/report
        if-no-files-found: ignore
        overwrite: true

    - id: comment
      name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.evaluate.outcome != 'skipped' }}
      # An outage at GitHub says nothing about the rankings.
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ inputs.python || steps.install.outputs.python }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        ID: ${{ inputs.id }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" -P -m rankmart comment --id "$ID" --body-file "$FOLDER/comment.md"

    - name: Enforce the gate
      if: inputs.enforce == 'true' && steps.evaluate.outputs.exit-code != '0'
      shell: bash
      env:
        CODE: ${{ steps.evaluate.outputs.exit-code }}
        VERDICT: ${{ steps.evaluate.outputs.verdict }}
      run: |
        case $VERDICT in
          fail | inconclusive) reason="Gate: $VERDICT." ;;
          *) reason="Some judge calls failed or were skipped." ;;
        esac
        echo "::error title=rankmart::$reason The job summary has the details."
        exit "$CODE"
