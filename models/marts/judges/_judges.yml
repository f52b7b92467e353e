anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__pairwise_verdicts
    description: >
      One row per pairwise judge, system other than the baseline, and query.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__pairwise_verdicts_grain
          arguments:
            key: [judge_name, system_name, query_id]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: outcome
        data_type: string
        description: win, tie or loss when both orders agree, else inconsistent. NULL unless the status is ok.
      - name: status
        data_type: string
        description: As in rankmart__votes.
      - name: is_identical
        data_type: boolean
        description: Whether the two lists are the same, and so tie without a call.
      - name: judge_kind
        data_type: string
        description: live or mock.
      - name: reason
        data_type: string
        description: "The judge's reason with the system's list shown first, or the error."
      - name: reason_swapped
        data_type: string
        description: "Its reason with the baseline's list shown first."

  - name: rankmart__pairwise
    description: >
      One row per pairwise judge and system other than the baseline.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__pairwise_grain
          arguments:
            key: [judge_name, system_name]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: wins
        data_type: bigint
        description: Queries on which the system was preferred in both orders.
      - name: ties
        data_type: bigint
        description: Queries that tied in both orders, or whose lists are identical.
      - name: losses
        data_type: bigint
        description: Queries on which the baseline was preferred in both orders.
      - name: inconsistent
        data_type: bigint
        description: Queries on which the two orders disagree.
      - name: n_unjudged
        data_type: bigint
        description: Queries that lack an answer in either order.
      - name: inconsistency_rate
        data_type: *double
        description: The number of inconsistent queries, as a share of the judged queries whose lists differ.
      - name: win_rate
        data_type: *double
        description: The wins divided by the wins and losses together. NULL when there are neither.
      - name: ci_low
        data_type: *double
        description: "The lower end of the win rate's 95% Wilson interval."
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of the exact two-sided sign test on wins and losses.

  - name: rankmart__calibration
    description: >
      What the calibrated panel did. One row for the queries with gold, and one for those without.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__calibration_grain
          arguments:
            key: [applies_to]
    columns:
      - name: applies_to
        data_type: string
        description: The group of queries.
      - name: method
        data_type: string
        description: The method that cross-validation chose.
      - name: n_pairs
        data_type: bigint
        description: The gaps in the group.
      - name: kappa
        data_type: *double
        description: "The method's cross-validated kappa with gold."
      - name: kappa_majority
        data_type: *double
        description: "The majority's kappa on the same pairs."
      - name: note
        data_type: string
        description: What was used and why.

  - name: rankmart__votes
    description: >
      One row per judge and pair, live or recorded, whether or not the pair is in the pool.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__votes_grain
          arguments:
            key: [judge_name, query_id, doc_id]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: From 0 to 3, by majority when the judge voted repeatedly. NULL unless the status is ok.
      - name: status
        data_type: string
        description: ok, failed, out_of_range, no_text, over_budget, no_budget, not_named, stopped, given_up, sampled or pending.
      - name: n_votes
        data_type: bigint
        description: The usable votes behind the grade.
      - name: judge_kind
        data_type: string
        description: recorded, live or mock.
      - name: is_validated
        data_type: boolean
        description: Whether this judge has passed the check against human grades.
      - name: reason
        data_type: string
        description: "A live judge's reason, or the error of a failed vote."
      - name: score
        data_type: *double
        description: The judge's continuous score, if it gives one.
      - name: cost_usd
        data_type: *double
        description: What a live vote cost when the call was made.

  - name: rankmart__panel
    description: >
      One row per pair with a usable vote.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__panel_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: >
          The panel's grade. For a gold pair under calibration, it is out of fold. NULL when the pair has too
          few votes.
      - name: n_votes
        data_type: bigint
        description: The judges that gave a usable vote.
      - name: is_unvalidated
        data_type: boolean
        description: Whether the grade rests on a judge that has not passed the check against human grades.
      - name: raw_grade
        data_type: integer
        description: "The panel's grade before calibration."
