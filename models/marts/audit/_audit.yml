anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__audit_queries
    description: >
      One row per scored query, when there is an audit.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__audit_queries_grain
          arguments:
            key: [query_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: status
        data_type: string
        description: complete, partial or not audited.
      - name: draw_order
        data_type: bigint
        description: Its place in the seeded order from which audits are drawn.
      - name: n_pooled
        data_type: bigint
        description: Its documents within the pool depth of any system.
      - name: n_gold
        data_type: bigint
        description: Those with a gold label.
      - name: n_without_human_grade
        data_type: bigint
        description: Those that keep it from being completely audited.

  - name: rankmart__corrected_metrics
    description: >
      One row per system and metric, when there is an audit.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__corrected_metrics_grain
          arguments:
            key: [system_name, metric]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: estimate
        data_type: *double
        description: The mean that human labels would give on the population of queries.
      - name: ci_low
        data_type: *double
        description: The lower end of its 95% interval.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: audit_estimate
        data_type: *double
        description: The same from the audited queries alone. NULL for a targeted audit.
      - name: audit_ci_low
        data_type: *double
        description: "The lower end of that estimate's interval."
      - name: audit_ci_high
        data_type: *double
        description: "The upper end of that estimate's interval."
      - name: predicted_weight
        data_type: *double
        description: "How far the judges' values are leant on, from 0 to 1."
      - name: n_audited
        data_type: bigint
        description: The completely audited queries that have a value, or in a targeted audit those with a graded pair.
      - name: n_queries
        data_type: bigint
        description: All scored queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: statistics_status
        data_type: string
        description: "{{ doc('rankmart_statistics_status') }}"
      - name: n_graded_pairs
        data_type: bigint
        description: The grades of a targeted audit. NULL for an audit of whole queries.

  - name: rankmart__corrected_comparisons
    description: >
      One row per system other than the baseline and metric, when there is an audit.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__corrected_comparisons_grain
          arguments:
            key: [system_name, metric]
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
      - name: estimate
        data_type: *double
        description: The delta that human labels would give on the population of queries.
      - name: ci_low
        data_type: *double
        description: The lower end of its 95% interval.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: audit_estimate
        data_type: *double
        description: The same from the audited queries alone. NULL for a targeted audit.
      - name: audit_ci_low
        data_type: *double
        description: "The lower end of that estimate's interval."
      - name: audit_ci_high
        data_type: *double
        description: "The upper end of that estimate's interval."
      - name: predicted_weight
        data_type: *double
        description: "How far the judges' values are leant on, from 0 to 1."
      - name: n_audited
        data_type: bigint
        description: The completely audited queries that have a value, or in a targeted audit those with a graded pair.
      - name: n_queries
        data_type: bigint
        description: All scored queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: statistics_status
        data_type: string
        description: "{{ doc('rankmart_statistics_status') }}"
      - name: p_value
        data_type: *double
        description: The smallest alpha at which its interval would leave out 0.
      - name: p_adjusted
        data_type: *double
        description: "After Holm's correction across the systems, within this metric."
      - name: n_graded_pairs
        data_type: bigint
        description: The grades of a targeted audit. NULL for an audit of whole queries.
      - name: labels_needed
        data_type: bigint
        description: The further targeted labels that would settle an open verdict, if the estimate stays. NULL if none would.

  - name: rankmart__audit_pairs
    description: >
      One row per pair that a targeted audit has drawn.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__audit_pairs_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: round_number
        data_type: integer
        description: Which draw took it, from 1.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The grade that came back. NULL until one has.
