anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__system_metrics
    description: >
      One row per system and metric that applies to it: a scorer only to its own evals.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__system_metrics_grain
          arguments:
            key: [system_name, metric]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: mean
        data_type: *double
        description: The mean over queries, weighted if the weight setting is on. NULL when no query has a value.
      - name: n_queries
        data_type: bigint
        description: The queries that the mean covers.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_nothing_relevant
        data_type: bigint
        description: Queries left out because they have nothing relevant.
      - name: n_failed_queries
        data_type: bigint
        description: Queries left out because the engine broke.
      - name: statistics_status
        data_type: string
        description: "{{ doc('rankmart_statistics_status') }}"

  - name: rankmart__comparisons
    description: >
      One row per system other than the baseline, and metric that both have. An eval that shares
      no case with the baseline has none.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__comparisons_grain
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
      - name: delta
        data_type: *double
        description: "The mean of the system's value less the baseline's, on the queries that both cover."
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: From the two-sided paired sign-flip test.
      - name: p_adjusted
        data_type: *double
        description: "After Holm's correction across the systems, within this metric."
      - name: wins
        data_type: bigint
        description: Queries on which the system is better.
      - name: ties
        data_type: bigint
        description: Queries on which the two are equal.
      - name: losses
        data_type: bigint
        description: Queries on which the system is worse.
      - name: n_queries
        data_type: bigint
        description: The paired queries.
      - name: verdict
        data_type: string
        description: better, worse or no detectable difference, from p_adjusted and the alpha setting.
      - name: statistics_status
        data_type: string
        description: "{{ doc('rankmart_statistics_status') }}"
