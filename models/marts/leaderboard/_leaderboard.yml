anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__leaderboard
    description: >
      One row per metric and system that has a mean, best first.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__leaderboard_grain
          arguments:
            key: [metric, system_name]
    columns:
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: place
        data_type: integer
        description: The place by the mean, from 1. A system that failed on or lacks too many queries goes last.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: mean
        data_type: *double
        description: As in rankmart__system_metrics.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_queries
        data_type: bigint
        description: The queries that the mean covers.
      - name: is_baseline
        data_type: boolean
        description: Whether it is the baseline.
      - name: best_name
        data_type: string
        description: The system in first place.
      - name: delta_from_best
        data_type: *double
        description: Its mean difference from that system, on the queries that both cover.
      - name: p_adjusted
        data_type: *double
        description: The adjusted p-value of this system against the best, as in rankmart__pair_comparisons.
      - name: is_tied_with_best
        data_type: boolean
        description: >
          True for the best, and for each system that is not shown to be worse. That does not prove that it is
          as good. NULL if the two share no query.
      - name: raw_mean
        data_type: *double
        description: "{{ doc('rankmart_raw_mean') }}"
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__pair_comparisons
    description: >
      One row per metric and pair of systems that share a query. other_name is the one that was
      named first.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__pair_comparisons_grain
          arguments:
            key: [metric, system_name, other_name]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: other_name
        data_type: string
        description: The system that it is compared with.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: delta
        data_type: *double
        description: The mean of the system's value minus the other's, on the queries that both cover.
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
        description: The p-value after Holm's correction across all pairs, within this metric.
      - name: n_queries
        data_type: bigint
        description: The paired queries.
      - name: verdict
        data_type: string
        description: "As in rankmart__comparisons. For a pair with the baseline it is that table's verdict, from that table's test."
      - name: equivalence
        data_type: string
        description: "{{ doc('rankmart_equivalence') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
