anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__reference_deltas
    description: >
      With a reference, one row per system, metric and query that both evaluations cover. Both are scored
      again on their merged labels.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__reference_deltas_grain
          arguments:
            key: [system_name, metric, query_id]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: reference_name
        data_type: string
        description: >
          The system's counterpart in the reference. That is the system of the same name, or else that
          evaluation's baseline.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The text as given.
      - name: value
        data_type: *double
        description: The system's value on the merged labels.
      - name: reference_value
        data_type: *double
        description: The counterpart's value on the merged labels.
      - name: delta
        data_type: *double
        description: The system's value minus the counterpart's. Only a change of ranking moves it.
      - name: outcome
        data_type: string
        description: win, tie or loss.
      - name: is_ranking_changed
        data_type: boolean
        description: Whether the two lists differ.
      - name: own_value
        data_type: *double
        description: "The system's value on its own evaluation's labels."
      - name: reference_own_value
        data_type: *double
        description: "The counterpart's value on the reference's labels."
      - name: weight_share
        data_type: *double
        description: As in rankmart__queries.

  - name: rankmart__reference_comparisons
    description: >
      With a reference, one row per system and metric, over the queries that both evaluations
      cover.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__reference_comparisons_grain
          arguments:
            key: [system_name, metric]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: reference_name
        data_type: string
        description: Its counterpart in the reference.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: reference_number
        data_type: integer
        description: "The reference's number in rankmart__evaluations."
      - name: mean
        data_type: *double
        description: The system's mean on the merged labels of both evaluations.
      - name: reference_mean
        data_type: *double
        description: The counterpart's mean on those merged labels.
      - name: delta
        data_type: *double
        description: The change that is due to the ranking.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of the two-sided paired test.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction across the systems.
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: min_detectable_delta
        data_type: *double
        description: The smallest true difference that the test would find 80% of the time.
      - name: own_mean
        data_type: *double
        description: "The system's mean on its own evaluation's labels."
      - name: reference_own_mean
        data_type: *double
        description: "The counterpart's mean on the reference's labels."
      - name: label_delta
        data_type: *double
        description: The part of the change from reference_own_mean to own_mean that is due to the labels.
      - name: n_queries
        data_type: bigint
        description: The paired queries that have a value.
      - name: n_shared_queries
        data_type: bigint
        description: The queries that both sides cover.
      - name: n_changed_rankings
        data_type: bigint
        description: The number of shared queries whose lists differ.
      - name: n_own_queries
        data_type: bigint
        description: The queries that the system covers.
      - name: n_reference_queries
        data_type: bigint
        description: The queries that the counterpart covers.
      - name: depth
        data_type: integer
        description: The depth to which both rankings are kept, and so are re-scored.
      - name: metric_order
        data_type: integer
        description: The order in which metrics were named, from 1.
      - name: is_scorer
        data_type: boolean
        description: Whether the metric is a Python eval's scorer, whose values are compared as they were kept.
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
      - name: verdict_basis
        data_type: string
        description: "{{ doc('rankmart_basis') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
