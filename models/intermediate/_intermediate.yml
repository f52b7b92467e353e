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

  - name: int_rankmart__results
    description: >
      One row per result of a scored query, from relations and loaded files alike. Below the pool depth it
      has only the results that may have a label.
    config:
      meta: {key: [system_name, query_id, doc_id]}

  - name: int_rankmart__observations
    description: >
      One row per system, metric and query, with its best value. That is the value by the labels, corrected by
      the audit where there is one. A mean is the weighted sum of value divided by the weighted sum of
      counted.
    config:
      meta: {key: [system_name, metric, query_id]}

  - name: int_rankmart__label_weights
    description: >
      One row per list and metric with the weight of its gold labels, and one more for each result that a judge
      labelled.
    config:
      meta: {key: [system_name, query_id, metric, "coalesce(doc_id, '')"]}

  - name: int_rankmart__samples
    description: One row per best value in a system's mean, or in its delta from the baseline.
    config:
      meta: {key: [statistic, system_name, metric, query_id]}

  - name: int_rankmart__buckets
    description: One row per query of each sample, or per random bucket of queries if there are very many. Python resamples these.
    config:
      meta: {key: [statistic, system_name, metric, bucket]}

  - name: int_rankmart__moments
    description: One row per estimate, with its standard error and its degrees of freedom.
    config:
      meta: {key: [scope, statistic, system_name, other_name, metric, dimension, segment]}

  - name: int_rankmart__resampled
    description: >
      One row per mean and mean difference, with its bootstrap interval and its sign-flip test.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      meta: {key: [statistic, system_name, metric]}
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: ci_low, data_type: double}
      - {name: ci_high, data_type: double}
      - {name: p_value, data_type: double}
      - {name: input_hash, data_type: bigint}
