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
        description: inconsistent as a share of the judged queries whose lists differ.
      - name: win_rate
        data_type: *double
        description: wins over wins and losses. NULL when there are neither.
      - name: ci_low
        data_type: *double
        description: "The lower end of the win rate's 95% Wilson interval."
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: From the exact two-sided sign test on wins and losses.

  - name: rankmart__judge_calls
    description: >
      One row per call in the ledger, from every evaluation that shares it.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__judge_calls_grain
          arguments:
            key: [call_id]
    columns:
      - name: call_id
        data_type: string
        description: "The call's id, the same in every copy of the ledger."
      - name: called_at
        data_type: timestamp
        description: When the reply came, in UTC.
      - name: invocation_id
        data_type: string
        description: The evaluation that made the call.
      - name: purpose
        data_type: string
        description: pointwise or pairwise.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: endpoint
        data_type: string
        description: "The server's address."
      - name: model
        data_type: string
        description: The model that was asked for.
      - name: model_version
        data_type: string
        description: The model that the server said had answered.
      - name: prompt_version
        data_type: string
        description: "The prompt's name and version, and the hash of its template."
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: The document. NULL for a pairwise call.
      - name: status
        data_type: string
        description: ok, out_of_range or failed.
      - name: error
        data_type: string
        description: Why the reply is no answer.
      - name: input_tokens
        data_type: bigint
        description: NULL when the server did not say.
      - name: cached_tokens
        data_type: bigint
        description: The part of the input that the server had cached.
      - name: output_tokens
        data_type: bigint
        description: NULL when the server did not say.
      - name: reasoning_tokens
        data_type: bigint
        description: The part of the output that was reasoning.
      - name: latency_ms
        data_type: *double
        description: The time from request to reply.
      - name: cost_usd
        data_type: *double
        description: At the price of that day. NULL when the price or the usage is unknown.
      - name: price_source
        data_type: string
        description: Where the price came from.

  - name: rankmart__judge_costs
    description: >
      One row per evaluation that made calls, judge and purpose.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__judge_costs_grain
          arguments:
            key: [invocation_id, judge_name, purpose]
    columns:
      - name: invocation_id
        data_type: string
        description: The evaluation that made the calls.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: purpose
        data_type: string
        description: pointwise or pairwise.
      - name: is_last_evaluation
        data_type: boolean
        description: Whether it is the evaluation in the other result tables.
      - name: started_at
        data_type: timestamp
        description: When its first reply came, in UTC.
      - name: model
        data_type: string
        description: The model that was asked for.
      - name: prompt_version
        data_type: string
        description: "The prompt's name and version, and the hash of its template."
      - name: n_calls
        data_type: bigint
        description: The calls, failed ones too.
      - name: n_failed
        data_type: bigint
        description: Those that gave no usable answer.
      - name: n_unknown_cost
        data_type: bigint
        description: Those whose price or usage is unknown.
      - name: input_tokens
        data_type: bigint
        description: "NULL when any call's usage is unknown."
      - name: output_tokens
        data_type: bigint
        description: "NULL when any call's usage is unknown."
      - name: cached_tokens
        data_type: bigint
        description: The cached input that servers reported.
      - name: reasoning_tokens
        data_type: bigint
        description: The reasoning that servers reported.
      - name: mean_latency_ms
        data_type: *double
        description: The mean time from request to reply.
      - name: cost_usd
        data_type: *double
        description: "NULL when any call's cost is unknown."
      - name: known_cost_usd
        data_type: *double
        description: The cost of the calls whose cost is known.
      - name: price_source
        data_type: string
        description: Where the price came from.
