models:
  - name: int_rankmart__gate_tests
    description: >
      Under significant_only, one row per rule on drops, system and segment.
      Its figures are those of int_rankmart__resampled.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|gate)(?![a-z_])', var('rankmart_features') | string) is not none) if
        var('rankmart_features', none) not in (none, '') else true }}
      meta: {key: [rule, system_name, segment]}
    columns:
      - {name: rule, data_type: string}
      - {name: system_name, data_type: string}
      - {name: segment, data_type: string}
      - {name: ci_low, data_type: double}
      - {name: ci_high, data_type: double}
      - {name: p_value, data_type: double}
      - {name: p_adjusted, data_type: double}
      - {name: min_detectable_delta, data_type: double}
      - {name: queries_needed, data_type: bigint}
      - {name: critical_delta, data_type: double}
      - {name: input_hash, data_type: bigint}

  - name: int_rankmart__gate_evidence
    description: >
      One row per rule on a metric, system and segment, with all that its verdict rests on.
    config:
      meta: {key: [rule, system_name, segment]}

  - name: int_rankmart__gate_deltas
    description: >
      Under significant_only, one row per difference that a rule on drops tests.
    config:
      meta: {key: [rule, system_name, segment, query_id]}

  - name: int_rankmart__metric_verdicts
    description: >
      One row per rule on a metric, system and segment, with its verdict and reason.
    config:
      meta: {key: [rule, system_name, segment]}
