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

  - name: int_rankmart__audit_values
    description: >
      One row per mean or delta and scored query, with its value under the labels and, if audited,
      under human grades. Empty when there is no audit.
    config:
      meta: {key: [statistic, system_name, metric, query_id]}

  - name: int_rankmart__corrections
    description: >
      One row per corrected mean and delta, as rankmart__corrected_metrics describes them.
    config:
      materialized: "{{ 'rankmart_python' if dbt_version.startswith('1.') else 'table' }}"
      enabled: "{{ var('rankmart_features', none) in (none, '') or 'audit' in var('rankmart_features') | string }}"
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
      - name: estimate
        data_type: double
        description: The corrected estimate.
      - name: ci_low
        data_type: double
        description: The lower end of its interval.
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: audit_estimate
        data_type: double
        description: The estimate from the audit alone.
      - name: audit_ci_low
        data_type: double
        description: The lower end of its interval.
      - name: audit_ci_high
        data_type: double
        description: The upper end.
      - name: predicted_weight
        data_type: double
        description: "How far the judges' values are leant on."
      - name: n_audited
        data_type: bigint
        description: The audited queries.
      - name: n_queries
        data_type: bigint
        description: All queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: input_hash
        data_type: bigint
        description: The hash of the input that these rows came from.

  - name: int_rankmart__audit_cautions
    description: >
      One row per caution about the audit.
    config:
      meta: {key: [code, message]}
