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
        {{ 'table' if not dbt_version.startswith('1.') else 'rankmart_python' if target.type == 'duckdb'
        and var('rankmart_python_models', true) | string | lower != 'false' else 'ephemeral' }}
      enabled: "{{ var('rankmart_features', none) in (none, '') or 'agreement' in var('rankmart_features') | string or 'judges' in var('rankmart_features') | string
        or 'clicks' in var('rankmart_features') | string }}"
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
