anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__evaluations
    description: >
      One row per evaluation that ever finished. Like all history tables it survives --full-refresh.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__evaluations_grain
          arguments:
            key: [evaluation_id]
    columns:
      - name: evaluation_id
        data_type: string
        description: The dbt invocation that began it.
      - name: evaluation_number
        data_type: integer
        description: Its place in this history, from 1.
      - name: evaluated_at
        data_type: timestamp
        description: When it began, in UTC.
      - name: git_commit
        data_type: string
        description: The commit of the working folder, or the one that CI names.
      - name: git_branch
        data_type: string
        description: The branch of that commit.
      - name: git_dirty
        data_type: boolean
        description: Whether tracked files had changes. NULL under a bare dbt build.
      - name: baseline_name
        data_type: string
        description: The baseline.
      - name: primary_metric
        data_type: string
        description: The primary metric.
      - name: n_queries
        data_type: bigint
        description: The scored queries.
      - name: threshold
        data_type: integer
        description: The lowest grade that was relevant.
      - name: pool_depth
        data_type: integer
        description: The pool depth.
      - name: history_depth
        data_type: integer
        description: How deep its rankings are kept.
      - name: settings
        data_type: string
        description: "Every setting's value, as a JSON object."
      - name: caveat
        data_type: string
        description: The most serious limit on trusting the evaluation, such as a mock or unvalidated judge.
      - name: has_statistics
        data_type: boolean
        description: False when a bare dbt build left the resampling to rankmart build, and gave t-tests in its place.
      - name: is_imported
        data_type: boolean
        description: Whether it came from another database, as a reference.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"

  - name: rankmart__history
    description: >
      One row per evaluation, system, metric and segment, with all as the
      dimension of the whole query set.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_grain
          arguments:
            key: [evaluation_id, system_name, metric, dimension, segment]
    columns:
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: evaluated_at
        data_type: timestamp
        description: When it began, in UTC.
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
      - name: n_queries
        data_type: bigint
        description: The queries that the mean covers.
      - name: delta
        data_type: *double
        description: "The difference from that evaluation's baseline."
      - name: ci_low
        data_type: *double
        description: "The lower end of the mean's interval."
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: delta_ci_low
        data_type: *double
        description: "The lower end of the delta's interval."
      - name: delta_ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_adjusted
        data_type: *double
        description: "The delta's adjusted p-value. NULL for a segment."
      - name: coverage
        data_type: *double
        description: "The system's label coverage. NULL for a segment."
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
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

  - name: rankmart__history_inputs
    description: >
      One row per evaluation and input, with a fingerprint of its content.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_inputs_grain
          arguments:
            key: [evaluation_id, input_kind, input_name]
    columns:
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: input_kind
        data_type: string
        description: As in rankmart__inputs, or merged labels, or scored queries.
      - name: input_name
        data_type: string
        description: "The system, the judge or the file's name."
      - name: fingerprint
        data_type: string
        description: For runs, merged labels and scored queries, also the key of the kept content.
      - name: source_file
        data_type: string
        description: The path as it was given.
      - name: load_id
        data_type: bigint
        description: Where the store keeps a loaded file. NULL for a relation, and in a copy.
