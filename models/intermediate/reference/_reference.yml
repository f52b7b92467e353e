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
    columns:
      - {name: side, data_type: string}
      - {name: evaluation_number, data_type: integer}
      - {name: baseline_name, data_type: string}
      - {name: threshold, data_type: integer}
      - {name: pool_depth, data_type: integer}
      - {name: history_depth, data_type: integer}
      - {name: input_kind, data_type: string}
      - {name: input_name, data_type: string}
      - {name: fingerprint, data_type: string}
      - {name: load_id, data_type: bigint}

  - name: int_rankmart__side_labels
    description: >
      One row per label of each side, and of their pool. In the pool gold beats a judge, and then
      the later side beats the earlier.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_labels_grain
          arguments:
            key: [label_set, query_id, doc_id]
    columns:
      - {name: label_set, data_type: string}
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}

  - name: int_rankmart__side_results
    description: >
      One row per kept result of either side, to the depth that both reach.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_results_grain
          arguments:
            key: [fingerprint, query_id, repeat_number, rank]
    columns:
      - {name: fingerprint, data_type: string}
      - {name: query_id, data_type: string}
      - {name: repeat_number, data_type: integer}
      - {name: rank, data_type: integer}
      - {name: doc_id, data_type: string}

  - name: int_rankmart__side_lists
    description: >
      One row per side, system and scored query, with its length and its coverage in the pool.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__side_lists_grain
          arguments:
            key: [side, system_name, query_id]
    columns:
      - {name: side, data_type: string}
      - {name: system_name, data_type: string}
      - {name: fingerprint, data_type: string}
      - {name: query_id, data_type: string}
      - {name: query_text, data_type: string}
      - {name: weight_share, data_type: double}
      - {name: is_failed, data_type: boolean}
      - {name: n_results, data_type: bigint}
      - {name: n_top, data_type: bigint}
      - {name: n_labelled, data_type: bigint}
      - {name: list_hash, data_type: string}
      - {name: case_digest, data_type: string}

  - name: int_rankmart__reference_lists
    description: >
      One row per system and query of the later side, with its counterpart's list. is_paired is
      false where either failed, or the reference lacks the query or has another case under its id.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__reference_lists_grain
          arguments:
            key: [system_name, query_id]
    columns:
      - {name: system_name, data_type: string}
      - {name: reference_name, data_type: string}
      - {name: query_id, data_type: string}
      - {name: query_text, data_type: string}
      - {name: weight_share, data_type: double}
      - {name: is_paired, data_type: boolean}
      - {name: is_changed, data_type: boolean}
      - {name: fingerprint, data_type: string}
      - {name: n_top, data_type: bigint}
      - {name: n_labelled, data_type: bigint}
      - {name: reference_fingerprint, data_type: string}
      - {name: reference_n_top, data_type: bigint}
      - {name: reference_n_labelled, data_type: bigint}

  - name: int_rankmart__reference_samples
    description: >
      One row per difference from the reference, in the form that resampling takes.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__reference_samples_grain
          arguments:
            key: [system_name, metric, query_id]
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: query_id, data_type: string}
      - {name: value, data_type: double}
      - {name: weight_share, data_type: double}

  - name: int_rankmart__reference_fingerprint
    description: >
      One row with the settings of resampling, and a fingerprint of those and the samples.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - {name: settings, data_type: string}
      - {name: fingerprint, data_type: string}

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
      - name: critical_delta
        data_type: double
        description: About the size of delta at which the verdict would turn.
      - name: fingerprint
        data_type: string
        description: The fingerprint of the samples that these figures came from.
