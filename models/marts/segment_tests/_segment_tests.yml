anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__segment_comparisons
    description: >
      One row per system other than the baseline, metric and segment. A language that all queries
      share has none.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__segment_comparisons_grain
          arguments:
            key: [system_name, metric, dimension, segment]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: dimension
        data_type: string
        description: "{{ doc('rankmart_dimension') }}"
      - name: segment
        data_type: string
        description: "{{ doc('rankmart_segment') }}"
      - name: delta
        data_type: *double
        description: The mean of the system's value minus the baseline's, on the segment's queries that both cover.
      - name: ci_low
        data_type: *double
        description: The lower end of the 95% t interval. NULL with fewer than two queries.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of the two-sided paired t-test.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction across all segments and systems, within this metric.
      - name: n_queries
        data_type: bigint
        description: The paired queries.
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: contribution
        data_type: *double
        description: >
          The segment's part of the whole delta. The contributions of one dimension add up to that delta,
          except for custom segments.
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
