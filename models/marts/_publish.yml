anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__cautions
    description: >
      What limits trust in the results. One row per caution.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__cautions_grain
          arguments:
            key: [code, message]
    columns:
      - name: code
        data_type: string
        description: The kind of caution, such as low_coverage or mock_judge.
      - name: severity
        data_type: string
        description: warning or note.
      - name: system_name
        data_type: string
        description: The system that it concerns. NULL when it concerns all.
      - name: message
        data_type: string
        description: The caution in words, with what to do.
      - name: figures
        data_type: string
        description: The numbers in the message, as a JSON object.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__trend
    description: >
      For charts over time. One row per suite, date, system, metric and segment, from the last
      evaluation of that date.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__trend_grain
          arguments:
            key: [suite, as_of_date, system_name, metric, dimension, segment]
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: dimension
        data_type: string
        description: all, or as in rankmart__segment_metrics.
      - name: segment
        data_type: string
        description: all, or as in rankmart__segment_metrics.
      - name: mean
        data_type: *double
        description: "The mean, by that evaluation's own labels and audit."
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_queries
        data_type: bigint
        description: The queries that the mean covers.
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: delta
        data_type: *double
        description: The difference from the baseline.
      - name: delta_ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: delta_ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_adjusted
        data_type: *double
        description: "The delta's adjusted p-value. NULL for a segment."
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
      - name: coverage
        data_type: *double
        description: "The system's label coverage. NULL for a segment."
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: evaluated_at
        data_type: timestamp
        description: When that evaluation began, in UTC.
      - name: basis
        data_type: string
        description: "{{ doc('rankmart_basis') }}"
      - name: raw_mean
        data_type: *double
        description: "{{ doc('rankmart_raw_mean') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: reference_date
        data_type: date
        description: "For a single system, the earlier date that the delta is from. The delta is then the part of the change that the ranking made."
      - name: label_delta
        data_type: *double
        description: The part of the change since that date that new or changed labels made.
      - name: mix_delta
        data_type: *double
        description: The part of the change since that date that other queries or weights made.
