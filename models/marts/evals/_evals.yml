anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__evals
    description: >
      One row per Python eval.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__evals_grain
          arguments:
            key: [system_name]
    columns:
      - name: system_name
        data_type: string
        description: "The eval's name."
      - name: source_file
        data_type: string
        description: The file that defines it.
      - name: is_ranking
        data_type: boolean
        description: Whether its task returns rankings.
      - name: n_cases
        data_type: bigint
        description: The number of the eval's cases.
      - name: n_repeats
        data_type: integer
        description: How often each case was run.
      - name: n_failed_trials
        data_type: bigint
        description: The cases and repeats on which the task failed.
      - name: n_calls
        data_type: bigint
        description: Model calls, cached ones included.
      - name: n_cached_calls
        data_type: bigint
        description: The number of model calls that were answered from the ledger.
      - name: input_tokens
        data_type: bigint
        description: Tokens sent to models. NULL when unknown.
      - name: output_tokens
        data_type: bigint
        description: Tokens received from models. NULL when unknown.
      - name: cost_usd
        data_type: *double
        description: What the model replies cost when the calls were made. NULL when unknown.
      - name: mean_latency_ms
        data_type: *double
        description: The mean time of the cases and repeats that did not fail.

  - name: rankmart__scorers
    description: >
      One row per eval and scorer, with what its mean covers and how it agrees with human scores.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__scorers_grain
          arguments:
            key: [system_name, scorer]
    columns:
      - name: system_name
        data_type: string
        description: "The eval's name."
      - name: scorer
        data_type: string
        description: "The scorer's name, which is a metric in rankmart__query_metrics."
      - name: mean
        data_type: *double
        description: As in rankmart__system_metrics.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_cases
        data_type: bigint
        description: "The eval's cases."
      - name: n_scored
        data_type: bigint
        description: The number of cases that the mean covers.
      - name: n_task_failures
        data_type: bigint
        description: The cases on which the task failed in some repeat.
      - name: n_errors
        data_type: bigint
        description: The cases on which the scorer raised in some repeat.
      - name: n_declined
        data_type: bigint
        description: The cases that it declined to score in some repeat.
      - name: uses_llm
        data_type: boolean
        description: Whether the scorer asks a model.
      - name: is_validated
        data_type: boolean
        description: False for a scorer that asks a model and has not been checked against any human score.
      - name: n_human
        data_type: bigint
        description: "The cases that have both its score and a person's."
      - name: human_mean_error
        data_type: *double
        description: The mean absolute difference between the scorer's score and the person's.
      - name: human_correlation
        data_type: *double
        description: "Pearson's correlation of the two. NULL when either is constant."
      - name: scorer_order
        data_type: integer
        description: "The scorer's place in its eval, from 1."

  - name: rankmart__cases
    description: >
      One row per eval, case and repeat, with its output and what it used.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__cases_grain
          arguments:
            key: [system_name, query_id, repeat_number]
    columns:
      - name: system_name
        data_type: string
        description: "The eval's name."
      - name: query_id
        data_type: string
        description: "The case's id."
      - name: repeat_number
        data_type: integer
        description: Which repeat of the case, from 1.
      - name: case_digest
        data_type: string
        description: A hash of the input. Two evals are compared only on the cases where it is equal.
      - name: input
        data_type: string
        description: The input. Text is stored as it is, and anything else as JSON.
      - name: expected
        data_type: string
        description: The expected output, in the same form.
      - name: output
        data_type: string
        description: What the task returned, in the same form.
      - name: status
        data_type: string
        description: ok, or failed when the task raised or timed out.
      - name: error
        data_type: string
        description: Why it failed.
      - name: n_results
        data_type: integer
        description: The length of the ranking. NULL when the task returned none.
      - name: n_calls
        data_type: integer
        description: Model calls, cached ones included.
      - name: n_cached_calls
        data_type: integer
        description: The number of model calls that were answered from the ledger.
      - name: latency_ms
        data_type: *double
        description: How long it took.
      - name: input_tokens
        data_type: bigint
        description: Tokens sent to models. NULL when unknown.
      - name: output_tokens
        data_type: bigint
        description: Tokens received from models. NULL when unknown.
      - name: cost_usd
        data_type: *double
        description: What the model replies cost when the calls were made. NULL when unknown.
      - name: custom_columns
        data_type: string
        description: "The eval's own columns, as a JSON object."

  - name: rankmart__scores
    description: >
      One row per eval, case, repeat and scorer.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__scores_grain
          arguments:
            key: [system_name, query_id, repeat_number, scorer]
    columns:
      - name: system_name
        data_type: string
        description: "The eval's name."
      - name: query_id
        data_type: string
        description: "The case's id."
      - name: repeat_number
        data_type: integer
        description: Which repeat of the case, from 1.
      - name: scorer
        data_type: string
        description: "The scorer's name, which is a metric in rankmart__query_metrics."
      - name: value
        data_type: *double
        description: The score. NULL unless the status is ok.
      - name: status
        data_type: string
        description: ok, error, declined or task_failed.
      - name: reason
        data_type: string
        description: What the scorer said, or why there is no score.
      - name: higher_is_better
        data_type: boolean
        description: Whether a higher score is better.
      - name: uses_llm
        data_type: boolean
        description: Whether the scorer asks a model.
      - name: human_value
        data_type: *double
        description: "A person's score of this very output, where one was given."
      - name: scorer_order
        data_type: integer
        description: "The scorer's place in its eval, from 1."

  - name: rankmart__spans
    description: >
      One row per span of each case's trace. Its tokens and cost include the spans below it.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__spans_grain
          arguments:
            key: [system_name, query_id, repeat_number, span_number]
    columns:
      - name: system_name
        data_type: string
        description: "The eval's name."
      - name: query_id
        data_type: string
        description: "The case's id."
      - name: repeat_number
        data_type: integer
        description: Which repeat of the case, from 1.
      - name: span_number
        data_type: integer
        description: From 1 within a case and repeat, depth first.
      - name: parent_number
        data_type: integer
        description: The number of the span that contains this one. NULL for a root.
      - name: span_kind
        data_type: string
        description: task, scorer, span or llm.
      - name: span_name
        data_type: string
        description: The span's name.
      - name: model
        data_type: string
        description: The model of a call.
      - name: input
        data_type: string
        description: The input. Text is stored as it is, and anything else as JSON.
      - name: output
        data_type: string
        description: The span's output, as text or JSON.
      - name: error
        data_type: string
        description: The error that the span raised.
      - name: is_cached
        data_type: boolean
        description: Whether the ledger answered a call.
      - name: start_ms
        data_type: *double
        description: When it began, from the start of the case.
      - name: latency_ms
        data_type: *double
        description: How long it took.
      - name: input_tokens
        data_type: bigint
        description: Tokens sent to models. NULL when unknown.
      - name: output_tokens
        data_type: bigint
        description: Tokens received from models. NULL when unknown.
      - name: cost_usd
        data_type: *double
        description: What the model replies cost when the calls were made. NULL when unknown.
