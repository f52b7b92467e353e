models:
  - name: int_rankmart__checked_votes
    description: >
      One row per judge, or the panel, and gold or audited pair that it voted on.
    config:
      meta: {key: [judge_name, query_id, doc_id]}

  - name: int_rankmart__agreement
    description: >
      One row per agreement statistic, as rankmart__agreement describes them.
    config:
      materialized: >-
        {{ 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: >-  # `make graph` writes this setting.
        {{ (modules.re.search('(?<![a-z_])(all|judges|clicks|agreement)(?![a-z_])', var('rankmart_features') | string)
        is not none) if var('rankmart_features', none) not in (none, '') else var('rankmart_demo', project_name ==
        'rankmart') is not false or var('rankmart_judge', none) is not none or var('rankmart_judges', none) is not
        none or var('rankmart_pairwise_judge', none) is not none or var('rankmart_pairwise_judges', none) is not none
        or var('rankmart_min_win_rate', none) is not none or var('rankmart_judgments', none) is not none or
        var('rankmart_pairs', none) is not none or var('rankmart_clicks', none) is not none or
        var('rankmart_click_events', none) is not none or var('rankmart_min_kappa', none) is not none or
        modules.re.search("'(judge|judges|pairwise_judge|pairwise_judges|min_win_rate|judgments|pairs|clicks|click_events|min_kappa)':",
        var('rankmart_suites', none) | string) is not none }}
      meta: {key: [comparison, judge_name, other_name, language, statistic]}
    columns:
      - name: comparison
        data_type: string
        description: Who is compared.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: other_name
        data_type: string
        description: The other side.
      - name: language
        data_type: string
        description: "The queries' language."
      - name: statistic
        data_type: string
        description: "The statistic's name."
      - name: value
        data_type: double
        description: Its value.
      - name: ci_low
        data_type: double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_pairs
        data_type: bigint
        description: The pairs behind it.
      - name: reason
        data_type: string
        description: Why it is NULL.
      - name: input_hash
        data_type: bigint
        description: The hash of the input that these rows came from.

  - name: int_rankmart__ratings
    description: >
      One row per grade that agreement is measured on, for the scored queries. rater_kind is
      judge, panel, repeat (one of a judge's repeated votes, so rows can repeat), gold or rater.
    config:
      meta: {not_null: grade}

  - name: int_rankmart__system_rankings
    description: >
      One row per judge and system, with the primary metric's mean under gold alone and under that
      judge alone, on the pairs that both graded.
    config:
      meta: {key: [judge_name, system_name]}

  - name: int_rankmart__agreement_cautions
    description: >
      One row per caution about the agreement of judges with gold.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__kappa_verdicts
    description: >
      One row per rule on kappa and judge, with its verdict and reason.
    config:
      meta: {key: [rule, judge_name]}

  - name: int_rankmart__rater_votes
    description: >
      One row per pair and rater of the gold or the audit, without final grades.
    config:
      meta: {key: [query_id, doc_id, rater]}
