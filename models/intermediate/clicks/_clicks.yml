models:
  - name: int_rankmart__online_verdicts
    description: >
      One row per rule on an online measure and logged system, with its verdict.
    config:
      meta: {key: [rule, system_name]}

  - name: int_rankmart__impressions
    description: >
      One row per pair and position at which it was shown.
    config:
      meta: {key: [query_id, doc_id, shown_at]}

  - name: int_rankmart__position_rates
    description: >
      One row per position, with its click rate relative to the top's.
    config:
      meta: {key: [shown_at]}

  - name: int_rankmart__moved_pairs
    description: >
      The rows of int_rankmart__impressions for clicked pairs that were shown at several of the
      first 100 positions.
    config:
      meta: {key: [query_id, doc_id, shown_at]}

  - name: int_rankmart__position_model
    description: >
      One row per position, with the factor that turns its relative click rate into its
      examination. Empty where the model is not identified.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|clicks)(?![a-z_])', var('rankmart_features') | string) is not none) if
        var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name == 'rankmart') is not
        false or var('rankmart_clicks', none) is not none or var('rankmart_click_events', none) is not none or
        modules.re.search("'(clicks|click_events)':", var('rankmart_suites', none) | string) is not none }}
      meta: {key: [shown_at]}
    columns:
      - {name: shown_at, data_type: integer}
      - {name: correction, data_type: double}
      - {name: standard_error, data_type: double}
      - {name: input_hash, data_type: bigint}

  - name: int_rankmart__click_cautions
    description: >
      The cautions on the search log.
    config:
      meta: {not_null: message}
