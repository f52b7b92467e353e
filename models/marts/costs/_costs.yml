anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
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
        description: pointwise, pairwise, or eval for a call from a Python eval.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: endpoint
        data_type: string
        description: "The server's address, or the kind of a SQL judge."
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
        description: Why the reply could not be used.
      - name: input_tokens
        data_type: bigint
        description: NULL when the server did not say.
      - name: cached_tokens
        data_type: bigint
        description: The part of the input that the server had cached.
      - name: cache_write_tokens
        data_type: bigint
        description: The part of the input that the server wrote to its cache.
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
        description: The cost at the price of that day. NULL when the price or the usage is unknown.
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
        description: pointwise, pairwise, or eval for a call from a Python eval.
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
        description: The number of calls, including failed ones.
      - name: n_failed
        data_type: bigint
        description: The number of calls that gave no usable answer.
      - name: n_unknown_cost
        data_type: bigint
        description: The number of calls whose price or usage is unknown.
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
