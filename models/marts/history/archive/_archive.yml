anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_rankings
    description: >
      One row per distinct run, query, repeat and rank, to the history depth. The results of a
      loaded file stay in the store, and are here only in an export.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_rankings_grain
          arguments:
            key: [fingerprint, query_id, repeat_number, rank]
            is_history: true
    columns:
      - name: fingerprint
        data_type: string
        description: "The run's fingerprint in rankmart__history_inputs."
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: repeat_number
        data_type: integer
        description: 1, except for the later repeats of a Python eval.
      - name: rank
        data_type: integer
        description: From 1. A failed query, or a later repeat with no results, has one row with 0. A query that the run gives as empty has one with -1.
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"

  - name: rankmart__history_labels
    description: >
      One row per distinct set of merged labels, and pair.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_labels_grain
          arguments:
            key: [fingerprint, query_id, doc_id]
            is_history: true
    columns:
      - name: fingerprint
        data_type: string
        description: "The set's fingerprint in rankmart__history_inputs."
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The label.
      - name: label_source
        data_type: string
        description: gold or judge.
      - name: exact_grade
        data_type: *double
        description: "{{ doc('rankmart_exact_grade') }}"
      - name: judge_grade
        data_type: integer
        description: "{{ doc('rankmart_judge_grade') }}"
      - name: allowance
        data_type: *double
        description: "{{ doc('rankmart_allowance') }}"

  - name: rankmart__history_queries
    description: >
      One row per distinct set of scored queries, and query.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_queries_grain
          arguments:
            key: [fingerprint, query_id]
            is_history: true
    columns:
      - name: fingerprint
        data_type: string
        description: "The set's fingerprint in rankmart__history_inputs."
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The text as given.
      - name: weight_share
        data_type: *double
        description: As in rankmart__queries.
