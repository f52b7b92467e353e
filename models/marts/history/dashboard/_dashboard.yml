anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_verdicts
    description: >
      One row per evaluation, system and metric, with its verdict and what that rests on.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_verdicts_grain
          arguments:
            key: [evaluation_id, system_name, metric]
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: mean
        data_type: *double
        description: As in rankmart__system_metrics.
      - name: baseline_name
        data_type: string
        description: NULL for the baseline itself.
      - name: verdict
        data_type: string
        description: As in rankmart__comparisons.
      - name: verdict_basis
        data_type: string
        description: labels, or audit.
      - name: delta
        data_type: *double
        description: The delta that the verdict comes from, which any audit has corrected.
      - name: ci_low
        data_type: *double
        description: The lower end of its 95% interval.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_adjusted
        data_type: *double
        description: Its adjusted p-value.
      - name: coverage
        data_type: *double
        description: As in rankmart__coverage.
      - name: judge_share
        data_type: *double
        description: As in rankmart__coverage.
      - name: zero_result_rate
        data_type: *double
        description: As in rankmart__coverage.
      - name: weighted_zero_result_rate
        data_type: *double
        description: As in rankmart__coverage.

  - name: rankmart__history_query_fields
    description: >
      The columns of the queries as text, by suite and date. Rows expire after query_history_days.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_query_fields_grain
          arguments:
            key: [suite, as_of_date, query_id, field]
            is_history: true
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: field
        data_type: string
        description: "The column's name."
      - name: value
        data_type: string
        description: The column's value.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__history_query_segments
    description: >
      The segments of each query, by suite and date. Rows expire after query_history_days.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_query_segments_grain
          arguments:
            key: [suite, as_of_date, query_id, dimension, segment]
            is_history: true
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: dimension
        data_type: string
        description: What the queries are split by, such as language.
      - name: segment
        data_type: string
        description: The segment of that dimension to which the query belongs.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
