models:
  - name: int_rankmart__sides
    description: >
      One row per kept content of the two evaluations that are compared, before and after. Empty
      without a reference.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__sides_grain
          arguments:
            key: [side, input_kind, input_name]

  - name: int_rankmart__side_labels
    description: >
      One row per label of each side, and of their pool. In the pool gold beats a judge, and then
      the later side beats the earlier.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_labels_grain
          arguments:
            key: [label_set, query_id, doc_id]

  - name: int_rankmart__side_results
    description: >
      One row per kept result of either side, to the depth that both reach.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_results_grain
          arguments:
            key: [fingerprint, query_id, rank]

  - name: int_rankmart__side_lists
    description: >
      One row per side, system and scored query, with its length and its coverage in the pool.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_lists_grain
          arguments:
            key: [side, system_name, query_id]

  - name: int_rankmart__reference_lists
    description: >
      One row per system and query of the later side, with its counterpart's list. is_paired is
      false where either failed, or the reference lacks the query.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__reference_lists_grain
          arguments:
            key: [system_name, query_id]

  - name: int_rankmart__reference_samples
    description: >
      One row per difference from the reference, in the form that resampling takes.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__reference_samples_grain
          arguments:
            key: [system_name, metric, query_id]

  - name: int_rankmart__reference_fingerprint
    description: >
      One row with the settings of resampling, and a fingerprint of those and the samples.
    data_tests:
      - rankmart.rankmart_one_row

  - name: int_rankmart__reference_tests
    description: >
      One row per comparison with the reference, with its interval and test.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__reference_tests_grain
          arguments:
            key: [system_name, metric]
    columns:
      - name: statistic
        data_type: string
        description: Always delta.
      - name: system_name
        data_type: string
        description: What is tested.
      - name: metric
        data_type: string
        description: "The family within which Holm's correction runs."
      - name: ci_low
        data_type: double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: double
        description: The two-sided p-value.
      - name: p_adjusted
        data_type: double
        description: "That p-value after Holm's correction."
      - name: min_detectable_delta
        data_type: double
        description: The smallest true difference that the test would find 80% of the time.
      - name: queries_needed
        data_type: bigint
        description: The queries needed to find the target_delta setting that often.
      - name: fingerprint
        data_type: string
        description: The fingerprint of the samples that these figures came from.
