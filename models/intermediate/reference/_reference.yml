models:
  - name: int_rankmart__compared_inputs
    description: >
      One row per stored run, set of labels or set of queries of the two evaluations that are compared. Empty
      without a reference.
    config:
      meta: {key: [side, input_kind, input_name]}

  - name: int_rankmart__compared_labels
    description: >
      One row per label of each evaluation, and of the two merged. In the merged set a gold label beats a
      judge's, and otherwise the later evaluation's label is used.
    config:
      meta: {key: [label_set, query_id, doc_id]}

  - name: int_rankmart__compared_weights
    description: >
      One row per list and metric with the weight of its gold labels, and one more for each result that a judge
      labelled. A run goes by its fingerprint.
    config:
      meta: {key: [system_name, query_id, metric, "coalesce(doc_id, '')"]}

  - name: int_rankmart__compared_results
    description: One row per stored result of either evaluation, down to the depth that both reach.
    config:
      meta: {key: [fingerprint, query_id, repeat_number, rank]}

  - name: int_rankmart__compared_scores
    description: >
      One row per set of labels, run, query and metric. system_name holds the run's fingerprint.
    config:
      meta: {key: [label_set, system_name, query_id, metric]}

  - name: int_rankmart__compared_values
    description: One row per run, query and metric, as in int_rankmart__observations. system_name holds the run's fingerprint.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__reference_metrics
    description: One row per metric or scorer on which the two sides are compared.
    config:
      meta: {key: [metric]}

  - name: int_rankmart__compared_lists
    description: >
      One row per side, system and scored query, with its length and its coverage in the pool.
    config:
      meta: {key: [side, system_name, query_id]}

  - name: int_rankmart__reference_lists
    description: >
      One row per system and query of the later side, with its counterpart's list. is_paired is
      false where either failed, or the reference lacks the query or has another case under its id.
    config:
      meta: {key: [system_name, query_id]}

  - name: int_rankmart__reference_samples
    description: >
      One row per difference from the reference.
    config:
      meta: {key: [system_name, metric, query_id]}

  - name: int_rankmart__reference_buckets
    description: The same differences in the form that Python resamples, as in int_rankmart__buckets.
    config:
      meta: {key: [system_name, metric, bucket]}

  - name: int_rankmart__reference_tests
    description: >
      One row per comparison with the reference. Its figures are those of int_rankmart__resampled.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|reference)(?![a-z_])', var('rankmart_features') | string) is not none)
        if var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name == 'rankmart') is
        not false or var('rankmart_baseline', none) is none or var('rankmart_reference', none) is not none or
        var('rankmart_as_of', none) is not none or modules.re.search("'(reference|as_of)':", var('rankmart_suites',
        none) | string) is not none }}
      meta: {key: [system_name, metric]}
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: ci_low, data_type: double}
      - {name: ci_high, data_type: double}
      - {name: p_value, data_type: double}
      - {name: input_hash, data_type: bigint}

  - name: int_rankmart__reference_moments
    description: One row per comparison with the reference and segment, as in int_rankmart__moments.
    config:
      meta: {key: [system_name, metric, dimension, segment]}

  - name: int_rankmart__reference_estimates
    description: One row per comparison with the reference and segment, as in rankmart__estimates.
    config:
      meta: {key: [system_name, metric, dimension, segment]}
