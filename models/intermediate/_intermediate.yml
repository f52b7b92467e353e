models:
  - name: int_rankmart__gold
    description: >
      One row per pair with a gold label. Several raters combine by the median, unless there is a
      final grade.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__population
    description: >
      One row per query of the query set before sampling, with its language and the user's
      columns. The set is the queries given, else those with a label, else those of the runs.
    config:
      meta: {key: [query_id]}

  - name: int_rankmart__samples
    description: >
      One row per value that enters a mean or a mean difference, with its query's weight.
    config:
      meta: {key: [statistic, system_name, metric, query_id]}

  - name: int_rankmart__resampled
    description: >
      One row per mean and mean difference, with its bootstrap interval and its sign-flip test.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      meta: {key: [statistic, system_name, metric]}
    columns:
      - name: statistic
        data_type: string
        description: mean or delta.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: ci_low
        data_type: double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: double
        description: The two-sided p-value of a delta.
      - name: p_adjusted
        data_type: double
        description: "That p-value after Holm's correction."
      - name: min_detectable_delta
        data_type: double
        description: The smallest true difference that the test would find 80% of the time.
      - name: queries_needed
        data_type: bigint
        description: The queries needed to find the target_delta setting that often.
      - name: critical_delta
        data_type: double
        description: About the size of delta at which the verdict would turn.
      - name: input_hash
        data_type: bigint
        description: The hash of the input that these rows came from.
