sources:
  - name: rankmart
    description: >
      What the CLI stores. dbt reads these tables and never rebuilds them, and they are only ever
      appended to. They are absent from a project that has loaded no file.
    schema: "{{ target.schema }}"
    tables:
      - name: versions
        identifier: rankmart_store__versions
        description: The store's format version is the highest row.
      - name: loads
        identifier: rankmart_store__loads
        description: One row per distinct run, judge or file that was ever loaded.
      - name: selections
        identifier: rankmart_store__selections
        description: The named inputs after each load. The highest generation is the current one.
      - name: results
        identifier: rankmart_store__results
        description: One row per load, list and document, ranked.
      - name: lists
        identifier: rankmart_store__lists
        description: One row per load of a run and query, with its list's number, length and status.
      - name: votes
        identifier: rankmart_store__votes
        description: One row per gold label or recorded judgment.
      - name: queries
        identifier: rankmart_store__queries
        description: One row per load and query.
      - name: query_fields
        identifier: rankmart_store__query_fields
        description: One row per load, query and further column.
      - name: docs
        identifier: rankmart_store__docs
        description: One row per load and document.
      - name: trials
        identifier: rankmart_store__trials
        description: One row per load of a Python eval, case and repeat.
      - name: scores
        identifier: rankmart_store__scores
        description: One row per trial and scorer.
      - name: spans
        identifier: rankmart_store__spans
        description: One row per trial and span of its trace.
      - name: repeated_results
        identifier: rankmart_store__repeated_results
        description: One row per result of a case's later repeats.

  - name: rankmart_ledger
    description: The judging model appends to this table, and dbt never rebuilds it.
    schema: "{{ target.schema }}"
    tables:
      - name: calls
        identifier: rankmart_ledger
        description: One row per judge call, with its reply. The ledger_schema setting moves it.
