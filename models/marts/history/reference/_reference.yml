anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_changes
    description: >
      Why a date got better or worse. One row per suite, date, system, changed query, and document that left,
      entered or moved within its top results. It is kept for query_history_days.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_changes_grain
          arguments:
            key: [suite, as_of_date, system_name, query_id, "coalesce(doc_id, '')"]
            is_history: true
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: reference_date
        data_type: date
        description: The date of the evaluation that this one was compared with.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: The primary metric.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The text of the query.
      - name: delta
        data_type: *double
        description: The query's change, with both rankings scored on the same labels.
      - name: contribution
        data_type: *double
        description: "The query's part of the system's delta. It is repeated on each of the query's rows."
      - name: doc_id
        data_type: string
        description: The document. NULL if nothing changed within the top results.
      - name: title
        data_type: string
        description: Its title, if the documents are given.
      - name: movement
        data_type: string
        description: left, entered, fell or rose.
      - name: reference_rank
        data_type: integer
        description: Its rank on the reference date. NULL if it entered.
      - name: rank
        data_type: integer
        description: Its rank on this date. NULL if it left.
      - name: grade
        data_type: *double
        description: Its label. NULL if it has none.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
