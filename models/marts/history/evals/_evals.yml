anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_cases
    description: >
      One row per distinct run of a Python eval, and case.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_cases_grain
          arguments:
            key: [fingerprint, query_id]
            is_history: true
    columns:
      - name: fingerprint
        data_type: string
        description: "The eval's fingerprint in rankmart__history_inputs."
      - name: query_id
        data_type: string
        description: "The case's id."
      - name: case_digest
        data_type: string
        description: As in rankmart__cases.
      - name: is_ranking
        data_type: boolean
        description: Whether the task returned a ranking.

  - name: rankmart__history_scores
    description: >
      One row per distinct run of a Python eval, case and scorer.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_scores_grain
          arguments:
            key: [fingerprint, query_id, metric]
            is_history: true
    columns:
      - name: fingerprint
        data_type: string
        description: "The eval's fingerprint in rankmart__history_inputs."
      - name: query_id
        data_type: string
        description: "The case's id."
      - name: metric
        data_type: string
        description: "The scorer's name."
      - name: value
        data_type: *double
        description: The mean over the repeats. NULL when none has a score.
      - name: higher_is_better
        data_type: boolean
        description: Whether a higher score is better.
