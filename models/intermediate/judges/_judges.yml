models:
  - name: int_rankmart__listed_docs
    description: >
      One row per result that a pairwise judge is shown, with its texts. Empty when there is no
      such judge.
    config:
      meta: {key: [system_name, query_id, rank]}

  - name: int_rankmart__matchups
    description: >
      One row per system other than the baseline and query on which neither failed. Empty when
      there is no pairwise judge.
    config:
      meta: {key: [system_name, query_id]}

  - name: int_rankmart__judge_checks
    description: >
      One row per judge with a usable vote, with the outcome of its check against human grades.
    config:
      meta: {key: [judge_name]}

  - name: int_rankmart__counted_votes
    description: >
      One row per vote that goes into the panel's grade. Unless a plain aggregate is set, the votes of validated
      judges displace the others.
    config:
      meta: {key: [judge_name, query_id, doc_id]}

  - name: int_rankmart__regressed
    description: >
      One row per pair with its grade by the simple calibration, which stands in where the Python model has not run.
      Empty if the gold pairs cannot support one.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__allowance
    description: >
      One row, with how far the labels of the validated judges may move a metric.
    config:
      meta: {key: [allowance]}

  - name: int_rankmart__judged_values
    description: >
      One row per system, query and metric, scored by the raw votes of the validated judges alone.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__calibration_votes
    description: >
      One row per judge and pair that has its quorum and is gold or in the pool, and one per gold
      label on those queries. Empty unless the panel is calibrated.
    config:
      meta: {key: [is_gold, judge_name, query_id, doc_id]}

  - name: int_rankmart__calibrated
    description: >
      One row per pair with its calibrated grade, and one per group of queries with the method
      that was used.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|judges|clicks)(?![a-z_])', var('rankmart_features') | string) is not
        none) if var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name ==
        'rankmart') is not false or var('rankmart_judge', none) is not none or var('rankmart_judges', none) is not
        none or var('rankmart_pairwise_judge', none) is not none or var('rankmart_pairwise_judges', none) is not none
        or var('rankmart_min_win_rate', none) is not none or var('rankmart_judgments', none) is not none or
        var('rankmart_pairs', none) is not none or var('rankmart_clicks', none) is not none or
        var('rankmart_click_events', none) is not none or
        modules.re.search("'(judge|judges|pairwise_judge|pairwise_judges|min_win_rate|judgments|pairs|clicks|click_events)':",
        var('rankmart_suites', none) | string) is not none }}
      meta: {key: ["coalesce(query_id, applies_to)", "coalesce(doc_id, applies_to)"]}
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The predicted human grade, out of fold for a gold pair.
      - {name: reach_1, data_type: double, description: The chance of grade 1 or more. NULL unless the model graded it.}
      - {name: reach_2, data_type: double, description: The chance of grade 2 or more.}
      - {name: reach_3, data_type: double, description: The chance of grade 3.}
      - name: applies_to
        data_type: string
        description: "The group of queries. NULL on a pair's row."
      - name: method
        data_type: string
        description: The method that cross-validation chose.
      - name: n_pairs
        data_type: bigint
        description: The gaps in the group.
      - name: kappa
        data_type: double
        description: "The method's cross-validated kappa."
      - name: kappa_majority
        data_type: double
        description: "The majority's kappa on the same pairs."
      - name: note
        data_type: string
        description: What was used and why.
      - name: input_hash
        data_type: bigint
        description: The hash of the input that these rows came from.

  - name: int_rankmart__pairs_to_judge
    description: >
      One row per pair that live judges should see, with its texts. Empty when there is no live
      judge.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__live_answers
    description: >
      One row per live judge and question, from the ledger. The model calls judges for what the
      ledger lacks.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|judges|clicks)(?![a-z_])', var('rankmart_features') | string) is not
        none) if var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name ==
        'rankmart') is not false or var('rankmart_judge', none) is not none or var('rankmart_judges', none) is not
        none or var('rankmart_pairwise_judge', none) is not none or var('rankmart_pairwise_judges', none) is not none
        or var('rankmart_min_win_rate', none) is not none or var('rankmart_judgments', none) is not none or
        var('rankmart_pairs', none) is not none or var('rankmart_clicks', none) is not none or
        var('rankmart_click_events', none) is not none or
        modules.re.search("'(judge|judges|pairwise_judge|pairwise_judges|min_win_rate|judgments|pairs|clicks|click_events)':",
        var('rankmart_suites', none) | string) is not none }}
      meta: {key: [purpose, judge_spec, query_id, subject_id, shown_as]}
    columns:
      - name: purpose
        data_type: string
        description: pointwise or pairwise.
      - name: judge_spec
        data_type: string
        description: The judge as the settings give it.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: judge_kind
        data_type: string
        description: mock or live.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: subject_id
        data_type: string
        description: The document, or the system that is compared with the baseline.
      - name: shown_as
        data_type: string
        description: Whether that system's list was shown first or second. For a document it is the word only.
      - name: content_hash
        data_type: string
        description: The hash of the texts that were judged.
      - name: status
        data_type: string
        description: ok, or why there is no answer.
      - name: grade
        data_type: integer
        description: The grade as given, which may lie outside 0-3.
      - name: winner
        data_type: string
        description: first, second or tie.
      - name: reason
        data_type: string
        description: "The judge's reason, or the error."
      - name: model_version
        data_type: string
        description: The model that the server said had answered.
      - name: other_model_version
        data_type: string
        description: >
          The version that model_version is expected to equal. For a new call it is the ledger's latest, and
          for a Python judge it is the version of its file.
      - name: score
        data_type: double
        description: The judge's continuous score, if it gives one.
      - name: cost_usd
        data_type: double
        description: What the answer cost when the call was made.

  - name: int_rankmart__votes
    description: >
      One row per vote, live or recorded, so a judge's repeated votes repeat. The grade is within
      0-3 or NULL, and the status says why.
    config:
      meta: {not_null: status}

  - name: int_rankmart__plain_panel
    description: >
      One row per pair with a usable vote. The grade is by majority when the panel is calibrated,
      and NULL without a quorum.
    config:
      meta: {key: [query_id, doc_id]}

  - name: int_rankmart__judge_cautions
    description: >
      One row per caution about judges.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__win_rate_verdicts
    description: >
      One row per rule on the win rate, system and judge, with its verdict and reason.
    config:
      meta: {key: [rule, system_name, judge_name]}

  - name: int_rankmart__sql_prompts
    description: >
      One row per SQL judge and pair, with the prompt and its cache key. Both are NULL if the query or the document
      has no text. Pairs with the same prompt share one call.
    config:
      meta: {key: [judge_name, query_id, doc_id]}

  - name: rankmart_sql_ledger
    description: >
      Every call to a SQL judge, with its raw reply. This table is never rebuilt. A call has one row for each
      stage that it reached. rankmart__judge_calls shows the same calls with one row each.
    config:
      meta: {not_null: stage}
    columns:
      - {name: call_id, data_type: string, description: The id that the rows of one call share.}
      - {name: stage, data_type: string, description: "sent, replied or read. A row with stopped records that a judge was stopped."}
      - {name: cache_key, data_type: string, description: The hash of the judge and the prompt.}
      - {name: invocation_id, data_type: string, description: The evaluation that made the call.}
      - {name: called_at, data_type: timestamp, description: "When the call's batch was sent, in UTC."}
      - {name: judge_name, data_type: string, description: "{{ doc('rankmart_judge_name') }}"}
      - {name: provider, data_type: string, description: "sql, snowflake, databricks, bigquery or trino."}
      - {name: model, data_type: string, description: "The function, model, endpoint or catalog."}
      - {name: prompt_version, data_type: string, description: The bundled prompt.}
      - {name: query_id, data_type: string, description: "{{ doc('rankmart_query_id') }}"}
      - {name: doc_id, data_type: string, description: "{{ doc('rankmart_doc_id') }}"}
      - {name: input_price, data_type: double, description: Dollars per million input tokens at the time of the call.}
      - {name: output_price, data_type: double, description: Dollars per million output tokens at the time of the call.}
      - {name: most_tokens, data_type: bigint, description: What the call counts for in a budget if it reports no tokens.}
      - {name: most_cost_usd, data_type: double, description: The cost of that many tokens.}
      - {name: reply, data_type: string, description: What the function returned.}
      - {name: raised, data_type: string, description: The error that the function raised.}
      - {name: status, data_type: string, description: "ok, out_of_range, unreadable or error."}
      - {name: grade, data_type: integer, description: "The grade as given, which may lie outside 0-3."}
      - {name: reason, data_type: string, description: The judge's reason.}
      - {name: error, data_type: string, description: Why the reply could not be used.}
      - {name: model_version, data_type: string, description: The model that the reply names.}
      - {name: input_tokens, data_type: bigint, description: NULL if the reply does not report it.}
      - {name: output_tokens, data_type: bigint, description: NULL if the reply does not report it.}
      - {name: cost_usd, data_type: double, description: NULL if the price or the tokens are unknown.}

  - name: int_rankmart__sql_spending
    description: >
      One row, with what this evaluation's SQL judges have used of each budget. The judges in Python get the rest.
    config:
      meta: {key: [judgments]}

  - name: int_rankmart__sql_votes
    description: >
      One row per SQL judge and pair, with its grade or the reason why it has none.
    config:
      meta: {key: [judge_name, query_id, doc_id]}
