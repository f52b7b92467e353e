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
        description: complete, not audited, or partial if some of its results have no grade.
      - name: draw_order
        data_type: bigint
        description: The query's place in the seeded order from which audits are drawn.
      - name: n_pooled
        data_type: bigint
        description: The number of the query's documents that are within the pool depth of any system.
      - name: n_gold
        data_type: bigint
        description: The number of those documents that have a gold label.
      - name: n_without_human_grade
        data_type: bigint
        description: The number of those documents that have neither a gold label nor a grade from the audit.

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
        description: The estimate from the audited queries alone. NULL for an audit under a budget.
      - name: audit_ci_low
        data_type: *double
        description: "The lower end of that estimate's interval."
      - name: audit_ci_high
        data_type: *double
        description: "The upper end of that estimate's interval."
      - name: n_audited
        data_type: bigint
        description: >
          The number of completely audited queries that have a value. In an audit under a budget, the number
          of queries with a graded pair.
      - name: n_queries
        data_type: bigint
        description: All scored queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: n_graded_pairs
        data_type: bigint
        description: The number of grades in an audit under a budget. NULL for an audit of whole queries.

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
        description: The estimate from the audited queries alone. NULL for an audit under a budget.
      - name: audit_ci_low
        data_type: *double
        description: "The lower end of that estimate's interval."
      - name: audit_ci_high
        data_type: *double
        description: "The upper end of that estimate's interval."
      - name: n_audited
        data_type: bigint
        description: >
          The number of completely audited queries that have a value. In an audit under a budget, the number
          of queries with a graded pair.
      - name: n_queries
        data_type: bigint
        description: All scored queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: p_value
        data_type: *double
        description: The smallest alpha at which its interval would leave out 0.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction across the systems, within this metric.
      - name: n_graded_pairs
        data_type: bigint
        description: The number of grades in an audit under a budget. NULL for an audit of whole queries.
      - name: labels_needed
        data_type: bigint
        description: >
          How many more labels would settle an open verdict, if the estimate stays where it is. NULL if no
          number would.

  - name: rankmart__audit_pairs
    description: >
      One row per pair that an audit has graded, or that `audit --budget` has drawn.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__audit_pairs_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: round_number
        data_type: integer
        description: >
          The round of the audit that drew the pair, from 1. It is 0 in a simple random sample, and NULL for a
          grade that was not asked for.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The grade that came back. NULL until one has.
      - name: exact_grade
        data_type: *double
        description: "{{ doc('rankmart_exact_grade') }}"
      - name: unit
        data_type: string
        description: query where whole queries were drawn, or pair.
      - name: chance
        data_type: *double
        description: The chance that its round would draw that unit. It is 1 in round 0, where all chances are equal.
      - name: draw
        data_type: string
        description: The code in the sheet, which says how it was drawn.

  - name: rankmart__audit_rounds
    description: >
      One row per round of the audit that has grades.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__audit_rounds_grain
          arguments:
            key: [round_number, unit]
    columns:
      - name: round_number
        data_type: integer
        description: As in rankmart__audit_pairs.
      - name: unit
        data_type: string
        description: query or pair.
      - name: n_drawn
        data_type: bigint
        description: The number of queries or pairs that the round drew.
      - name: n_graded
        data_type: bigint
        description: The number of those queries or pairs that have a grade.
      - name: n_graded_pairs
        data_type: bigint
        description: The pairs that have a grade.
      - name: n_ungraded_pairs
        data_type: bigint
        description: The number of results of the round's graded queries that have no grade.
      - name: n_looks
        data_type: bigint
        description: How many looks at the result it counts as.
      - name: obstacle
        data_type: string
        description: A code that says why the round cannot be used. NULL if it can.
      - name: graded_share
        data_type: *double
        description: The share of the draw that came back. In round 0 it is the share of all queries.
      - name: share
        data_type: *double
        description: The round's weight in the estimate.
      - name: later_share
        data_type: *double
        description: The weight of the later rounds together.
