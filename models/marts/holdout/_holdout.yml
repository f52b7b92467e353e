anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__holdout
    description: >
      Under holdout, one row per metric for the system that gains most over the baseline on the primary
      metric, on the queries that are not held out. The system is tested on the queries that are held out.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__holdout_grain
          arguments:
            key: [metric]
    columns:
      - name: system_name
        data_type: string
        description: The system that was chosen.
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: selection_delta
        data_type: *double
        description: The system's delta on the queries by which it was chosen. This tends to be too high.
      - name: n_selection_queries
        data_type: bigint
        description: The number of queries by which the system was chosen.
      - name: delta
        data_type: *double
        description: Its delta on the held-out queries.
      - name: ci_low
        data_type: *double
        description: The lower end of the 95% t interval. NULL with fewer than two queries.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of the two-sided paired t-test.
      - name: n_queries
        data_type: bigint
        description: The held-out queries that both systems cover.
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: equivalence
        data_type: string
        description: "{{ doc('rankmart_equivalence') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
