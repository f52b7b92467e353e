models:
  - name: int_rankmart__audit_labels
    description: >
      One row per human grade on an audited query, from the audit or else from gold.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__audit_summary
    description: >
      One row on whether the audit is whole, random and apart from gold. Empty when there is no
      audit.
    config:
      meta: {key: []}

  - name: int_rankmart__audit_scores
    description: >
      One row per system, audited query and metric, with its value under the audit's grades.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__audit_values
    description: >
      One row per mean or delta, segment and query, with its value under the labels and, if audited,
      under human grades. Empty when there is no audit.
    config:
      meta: {key: [statistic, system_name, metric, dimension, segment, query_id]}

  - name: int_rankmart__corrections
    description: >
      One row per corrected mean or delta and segment, as rankmart__corrected_metrics describes them.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|audit)(?![a-z_])', var('rankmart_features') | string) is not none) if
        var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name == 'rankmart') is not
        false or var('rankmart_audit', none) is not none or modules.re.search("'(audit)':", var('rankmart_suites',
        none) | string) is not none }}
      meta: {key: [statistic, system_name, metric, dimension, segment]}
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: dimension, data_type: string}
      - {name: segment, data_type: string}
      - {name: estimate, data_type: double}
      - {name: ci_low, data_type: double}
      - {name: ci_high, data_type: double}
      - {name: p_value, data_type: double}
      - {name: audit_estimate, data_type: double}
      - {name: audit_ci_low, data_type: double}
      - {name: audit_ci_high, data_type: double}
      - {name: predicted_weight, data_type: double}
      - {name: n_audited, data_type: bigint}
      - {name: n_queries, data_type: bigint}
      - {name: reason, data_type: string}
      - {name: input_hash, data_type: bigint}

  - name: int_rankmart__corrected
    description: >
      The same rows with their status and adjusted p-value, and no estimate if the audit has leaked.
    config:
      meta: {key: [statistic, system_name, metric, dimension, segment]}

  - name: int_rankmart__audit_cautions
    description: >
      One row per caution about the audit.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__audit_grades
    description: >
      One row per pair that the audit grades. An audit is targeted if most of its pairs were drawn so.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__audit_chances
    description: >
      One row per pair that a targeted audit could draw, with its chance of a grade. Empty for any other audit.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__targeted_summary
    description: >
      One row on how much of a targeted audit is graded, and whether it is apart from gold.
    config:
      meta: {key: []}

  - name: int_rankmart__targeted_values
    description: >
      One row per mean or delta and query, with an unbiased estimate of its human value.
    config:
      meta: {key: [statistic, system_name, metric, query_id]}

  - name: int_rankmart__targeted_estimates
    description: >
      One row per mean or delta and segment, as a targeted audit corrects it.
    config:
      meta: {key: [statistic, system_name, metric, dimension, segment]}
