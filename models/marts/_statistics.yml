anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__estimates
    description: >
      One row per mean or delta that any table reports. The other tables and the gate select from these.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__estimates_grain
          arguments:
            key: [scope, statistic, system_name, other_name, metric, dimension, segment]
    columns:
      - name: scope
        data_type: string
        description: "whole, segment, only language, pair, selection, held out or audit alone. Holm's correction runs within a scope and a metric."
      - name: statistic
        data_type: string
        description: mean or delta.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: other_name
        data_type: string
        description: The system that a delta is measured from. Empty for a mean.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: dimension
        data_type: string
        description: all, or the dimension.
      - name: segment
        data_type: string
        description: all, or the segment.
      - name: basis
        data_type: string
        description: "{{ doc('rankmart_basis') }}"
      - name: obstacle
        data_type: string
        description: A code that says why an audit with grades cannot correct this figure.
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
      - name: value
        data_type: *double
        description: The best estimate.
      - name: raw_value
        data_type: *double
        description: "The value by the labels alone, without an audit's correction."
      - name: other_value
        data_type: *double
        description: "The other system's mean on the queries of a delta."
      - name: standard_error
        data_type: *double
        description: The standard error of the estimate.
      - name: freedom
        data_type: *double
        description: The degrees of freedom of the standard error.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The two-sided p-value of a delta, adjusted for the number of looks at an audit.
      - name: p_adjusted
        data_type: *double
        description: "That p-value after Holm's correction."
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: equivalence
        data_type: string
        description: "{{ doc('rankmart_equivalence') }}"
      - name: total_weight
        data_type: *double
        description: The total weight of the queries that the estimate covers.
      - name: n_queries
        data_type: bigint
        description: The number of queries that the estimate covers. Under an audit, this number is an estimate too.
      - name: n_weighted
        data_type: bigint
        description: The number of those queries whose weight is above 0.
      - name: n_differing
        data_type: bigint
        description: The number of those queries whose value is not 0.
      - name: effective_size
        data_type: *double
        description: The number of equally weighted queries that would give a test of the same power.
      - name: n_audited
        data_type: bigint
        description: The number of audited queries that have a value.
      - name: n_looks
        data_type: bigint
        description: The number of rounds of the audit. Each counts as one look at the result.
      - name: doubt
        data_type: *double
        description: How far the results that the audit left without a grade could move the estimate.
      - name: audit_variance_share
        data_type: *double
        description: The share of the variance that more grades would remove.
      - name: human_low
        data_type: *double
        description: "{{ doc('rankmart_human_low') }}"
      - name: human_high
        data_type: *double
        description: "{{ doc('rankmart_human_high') }}"
      - name: open_because
        data_type: string
        description: Why the verdict is not established. It is audit, judges or gaps, and NULL for any other verdict.

  - name: rankmart__system_metrics
    description: One row per system and metric. A scorer has rows only for the evals that use it.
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
        description: The number of queries that are left out because they have nothing relevant.
      - name: n_failed_queries
        data_type: bigint
        description: The number of queries that are left out because the search failed.
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
      - name: basis
        data_type: string
        description: "{{ doc('rankmart_basis') }}"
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

  - name: rankmart__segment_metrics
    description: >
      One row per system, metric and segment in which some query has a value.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__segment_metrics_grain
          arguments:
            key: [system_name, metric, dimension, segment]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: dimension
        data_type: string
        description: "{{ doc('rankmart_dimension') }}"
      - name: segment
        data_type: string
        description: "{{ doc('rankmart_segment') }}"
      - name: mean
        data_type: *double
        description: "The mean over the segment's queries."
      - name: n_queries
        data_type: bigint
        description: The queries that the mean covers.
      - name: delta
        data_type: *double
        description: The mean difference from the baseline on the queries that both cover. NULL for the baseline.
      - name: raw_mean
        data_type: *double
        description: "{{ doc('rankmart_raw_mean') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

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
        description: The mean of the system's value minus the baseline's, on the queries that both cover.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of the two-sided paired test that test_method names.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction across the systems, within this metric.
      - name: wins
        data_type: bigint
        description: The number of queries on which the system is better by the labels.
      - name: ties
        data_type: bigint
        description: The number of queries on which the two systems are equal.
      - name: losses
        data_type: bigint
        description: The number of queries on which the system is worse.
      - name: n_queries
        data_type: bigint
        description: The number of queries that both systems cover.
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: verdict_basis
        data_type: string
        description: "{{ doc('rankmart_basis') }}"
      - name: test_method
        data_type: string
        description: "{{ doc('rankmart_test_method') }}"
      - name: equivalence
        data_type: string
        description: "{{ doc('rankmart_equivalence') }}"
      - name: raw_delta
        data_type: *double
        description: "{{ doc('rankmart_raw_delta') }}"
      - name: human_low
        data_type: *double
        description: "{{ doc('rankmart_human_low') }}"
      - name: human_high
        data_type: *double
        description: "{{ doc('rankmart_human_high') }}"
      - name: open_because
        data_type: string
        description: Why the verdict is not established. It is audit, judges or gaps, and NULL for any other verdict.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__evidence
    description: >
      One row per mean or comparison, and segment. It accounts for every intended query, and holds
      what verdicts and the gate rest on.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__evidence_grain
          arguments:
            key: [statistic, system_name, metric, dimension, segment]
    columns: &evidence
      - name: statistic
        data_type: string
        description: mean for a system alone, or delta for a comparison.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: The baseline, or the counterpart in the reference. NULL for a mean.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: dimension
        data_type: string
        description: all, or the dimension.
      - name: segment
        data_type: string
        description: all, or the segment.
      - name: n_intended
        data_type: bigint
        description: >
          The number of queries that should have been scored. Each is in exactly one of the six counts that
          follow, which is the first that applies to it.
      - name: n_not_sampled
        data_type: bigint
        description: The number of queries that the sample left out.
      - name: not_sampled_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: n_failed
        data_type: bigint
        description: The number of queries on which either system failed.
      - name: failed_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: n_absent
        data_type: bigint
        description: The number of queries that either system has no row for, or was not asked.
      - name: absent_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: n_unlabelled
        data_type: bigint
        description: The number of queries with no label, or for a scorer with no score.
      - name: unlabelled_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: n_nothing_relevant
        data_type: bigint
        description: The number of queries whose labels hold nothing relevant.
      - name: nothing_relevant_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: n_compared
        data_type: bigint
        description: The number of queries that both systems answered and that have a value.
      - name: compared_share
        data_type: *double
        description: The share of the intended queries' weight that these queries have.
      - name: busy_not_sampled_share
        data_type: *double
        description: >
          The share of the weight in busy queries that were not sampled. In a sample of n, a query is busy if
          it has more than 1/n of the weight.
      - name: coverage
        data_type: *double
        description: "The labelled share of the results that the metric looks at, as it weighs ranks and queries. It leaves out fully labelled queries that are in no mean."
      - name: baseline_coverage
        data_type: *double
        description: The baseline's coverage, measured in the same way.
      - name: value
        data_type: *double
        description: The estimate of the mean or the delta. In a mean, a query whose judged results are all bad counts as 0.
      - name: baseline_mean
        data_type: *double
        description: The baseline's mean on the queries of the delta.
      - name: value_min
        data_type: *double
        description: The lowest that the value could be, whatever the failed and absent queries would score.
      - name: value_max
        data_type: *double
        description: The highest that the value could be, whatever the failed and absent queries would score.
      - name: corrected_value
        data_type: *double
        description: The estimate, where an audit has corrected it.
      - name: corrected_ci_low
        data_type: *double
        description: The lower end of its 95% interval.
      - name: corrected_ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: corrected_p_value
        data_type: *double
        description: The p-value of a corrected delta.
      - name: n_audited
        data_type: bigint
        description: The number of audited queries that have a value.
      - name: audit_status
        data_type: string
        description: >
          The word current, or a code that says why the audit cannot correct this figure. NULL without an
          audit.
      - name: raw_value
        data_type: *double
        description: "The value by the labels alone, without an audit's correction."

  - name: rankmart__reference_evidence
    description: >
      With a reference, the same as rankmart__evidence for each comparison with it, over the scored
      queries.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__reference_evidence_grain
          arguments:
            key: [statistic, system_name, metric, dimension, segment]
    columns: *evidence
