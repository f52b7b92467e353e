models:
  - name: int_rankmart__gate_members
    description: >
      One row per query and segment that a rule looks at. The whole query set is the dimension
      all.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_members_grain
          arguments:
            key: [query_id, dimension, segment]
    columns:
      - {name: query_id, data_type: string}
      - {name: dimension, data_type: string}
      - {name: segment, data_type: string}

  - name: int_rankmart__gate_values
    description: >
      One row per difference that a rule on drops looks at, from the baseline or from the
      reference.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_values_grain
          arguments:
            key: [system_name, metric, dimension, segment, query_id]
    columns:
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: dimension, data_type: string}
      - {name: segment, data_type: string}
      - {name: query_id, data_type: string}
      - {name: delta, data_type: double}
      - {name: baseline_value, data_type: double}
      - {name: weight_share, data_type: double}

  - name: int_rankmart__gate_samples
    description: >
      One row per difference that needs a test which the evaluation has not made, in the form that
      resampling takes.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_samples_grain
          arguments:
            key: [system_name, metric, query_id]
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: query_id, data_type: string}
      - {name: value, data_type: double}
      - {name: weight_share, data_type: double}

  - name: int_rankmart__gate_fingerprint
    description: >
      One row with the settings of resampling, and a fingerprint of those and the samples.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - {name: settings, data_type: string}
      - {name: fingerprint, data_type: string}

  - name: int_rankmart__gate_tests
    description: >
      One row per test of a segment, or at another alpha.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_tests_grain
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

  - name: int_rankmart__gate_coverage
    description: >
      One row per system and segment, for floors and for drops, with the share of its queries that
      are known and the label coverage of both sides.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_coverage_grain
          arguments:
            key: [is_drop, system_name, dimension, segment]
    columns:
      - {name: is_drop, data_type: boolean}
      - {name: system_name, data_type: string}
      - {name: baseline_name, data_type: string}
      - {name: dimension, data_type: string}
      - {name: segment, data_type: string}
      - {name: n_asked, data_type: bigint}
      - {name: known_share, data_type: double}
      - {name: unanswered_share, data_type: double}
      - {name: coverage, data_type: double}
      - {name: baseline_coverage, data_type: double}

  - name: int_rankmart__gate_evidence
    description: >
      One row per rule on a metric, system and segment, with all that its verdict rests on.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__gate_evidence_grain
          arguments:
            key: [rule, system_name, segment]
    columns:
      - {name: rule, data_type: string}
      - {name: rule_order, data_type: integer}
      - {name: kind, data_type: string}
      - {name: metric, data_type: string}
      - {name: limit_value, data_type: double}
      - {name: only_system, data_type: string}
      - {name: dimension, data_type: string}
      - {name: is_drop, data_type: boolean}
      - {name: system_name, data_type: string}
      - {name: has_system, data_type: boolean}
      - {name: lacks_metric, data_type: boolean}
      - {name: segment, data_type: string}
      - {name: has_segment, data_type: boolean}
      - {name: has_metric, data_type: boolean}
      - {name: is_scorer, data_type: boolean}
      - {name: k, data_type: integer}
      - {name: kept_depth, data_type: integer}
      - {name: baseline_name, data_type: string}
      - {name: known_share, data_type: double}
      - {name: unanswered_share, data_type: double}
      - {name: repeats_share, data_type: double}
      - {name: kept_share, data_type: double}
      - {name: coverage, data_type: double}
      - {name: baseline_coverage, data_type: double}
      - {name: mean, data_type: double}
      - {name: drop_size, data_type: double}
      - {name: baseline_mean, data_type: double}
      - {name: n_queries, data_type: bigint}
      - {name: n_tests, data_type: bigint}
      - {name: p_adjusted, data_type: double}
      - {name: detectable, data_type: double}
