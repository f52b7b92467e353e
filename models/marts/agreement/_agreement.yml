anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__judge_scorecard
    description: >
      One row per judge with a usable vote, and one named panel when there are several or they are
      calibrated. Its figures are on the pairs that checked_on names, and tau and rho always on gold.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__judge_scorecard_grain
          arguments:
            key: [judge_name]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: n_pairs
        data_type: bigint
        description: The number of checked pairs that the judge voted on.
      - name: kappa
        data_type: *double
        description: "Cohen's kappa."
      - name: kappa_ci_low
        data_type: *double
        description: "The lower end of kappa's 95% interval, resampling whole queries."
      - name: kappa_ci_high
        data_type: *double
        description: The upper end of that interval.
      - name: kappa_quadratic
        data_type: *double
        description: Kappa with quadratic weights.
      - name: kappa_binary
        data_type: *double
        description: Kappa after the grades are cut at the threshold into relevant and not relevant.
      - name: alpha_ordinal
        data_type: *double
        description: "Krippendorff's alpha for ordered grades."
      - name: exact_agreement
        data_type: *double
        description: The share of equal grades.
      - name: within_one_agreement
        data_type: *double
        description: The share of grades at most 1 apart.
      - name: binary_agreement
        data_type: *double
        description: The share of pairs on which the judge and people are on the same side of the threshold.
      - name: mean_bias
        data_type: *double
        description: The mean of the judge's grade minus the gold grade.
      - name: kendall_tau
        data_type: *double
        description: >
          Kendall's tau between the order of the systems under gold alone and under this judge alone, on the
          same pairs.
      - name: spearman_rho
        data_type: *double
        description: Spearman's rho between the same two orders.
      - name: is_validated
        data_type: boolean
        description: Whether the judge has passed the check against human grades. For the panel, whether any judge has.
      - name: is_panel
        data_type: boolean
        description: "Whether this is the panel's row."
      - name: reason
        data_type: string
        description: Why kappa or tau is NULL.
      - name: statistics_status
        data_type: string
        description: "{{ doc('rankmart_statistics_status') }}"
      - name: checked_on
        data_type: string
        description: gold, or audit for the audited pairs that have no gold label. NULL if it voted on neither.
      - name: cost_per_1000
        data_type: *double
        description: What a thousand of the judge's votes cost in dollars, at the prices when the calls were made.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__agreement
    description: >
      One row per agreement statistic. A key that does not apply reads all. Empty while the
      scorecard's status is not current.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__agreement_grain
          arguments:
            key: [comparison, judge_name, other_name, language, statistic]
    columns:
      - name: comparison
        data_type: string
        description: >
          gold (a judge against gold), audit (against the audit, where gold has gaps), gold_delta (its kappa
          with gold minus another judge's), judges, raters (human ones), or self (a judge's repeated votes).
      - name: judge_name
        data_type: string
        description: The judge or rater, panel, or all for the whole group.
      - name: other_name
        data_type: string
        description: gold, audit, the second of two, or all.
      - name: language
        data_type: string
        description: "The queries' language, or all."
      - name: statistic
        data_type: string
        description: Such as kappa, kappa_binary_2, fleiss_kappa or effective_panel_size.
      - name: value
        data_type: *double
        description: NULL when it is undefined.
      - name: ci_low
        data_type: *double
        description: >
          The lower end of the 95% interval, from resampling whole queries. Only statistics against gold have
          one.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_pairs
        data_type: bigint
        description: The number of pairs behind the statistic.
      - name: reason
        data_type: string
        description: Why the value is NULL.

  - name: rankmart__confusion
    description: >
      One row per judge, language, and combination of grades that occurs in the pairs of the scorecard.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__confusion_grain
          arguments:
            key: [judge_name, language, gold_grade, judge_grade]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: language
        data_type: string
        description: "The queries' language."
      - name: gold_grade
        data_type: integer
        description: The human grade, with a negative one as 0.
      - name: judge_grade
        data_type: integer
        description: "The judge's grade."
      - name: n_pairs
        data_type: bigint
        description: The pairs with these two grades.

  - name: rankmart__disputes
    description: >
      One row per rater of each pair on which the raters of the gold or the audit differ.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__disputes_grain
          arguments:
            key: [query_id, doc_id, rater]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: rater
        data_type: string
        description: Who gave the grade.
      - name: grade
        data_type: *double
        description: That rater's grade.
      - name: spread
        data_type: *double
        description: The pair's highest grade minus its lowest.
      - name: is_settled
        data_type: boolean
        description: Whether a final grade overrules the raters. Otherwise their median counts.

  - name: rankmart__disagreements
    description: >
      One row per judge and pair of its scorecard on which it differs from people, with the texts.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__disagreements_grain
          arguments:
            key: [judge_name, query_id, doc_id]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: place
        data_type: bigint
        description: The place in the list, from 1. The largest difference comes first.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: gold_grade
        data_type: integer
        description: The human grade.
      - name: judge_grade
        data_type: integer
        description: The judge's grade.
      - name: query_text
        data_type: string
        description: The query.
      - name: title
        data_type: string
        description: "The document's title."
      - name: text
        data_type: string
        description: The document's text.
      - name: fields
        data_type: string
        description: The document's other fields, as JSON.
      - name: reason
        data_type: string
        description: "The judge's reason."

  - name: rankmart__segment_agreement
    description: >
      One row per judge and segment, on the pairs of its scorecard.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__segment_agreement_grain
          arguments:
            key: [judge_name, dimension, segment]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: dimension
        data_type: string
        description: language, a stratum, or custom.
      - name: segment
        data_type: string
        description: The segment of that dimension.
      - name: n_pairs
        data_type: bigint
        description: The pairs that both the judge and people graded.
      - name: exact_agreement
        data_type: *double
        description: The share of those pairs that got the same grade from both.
      - name: kappa
        data_type: *double
        description: "Cohen's kappa."
      - name: mean_bias
        data_type: *double
        description: The mean of the judge's grade minus the human grade.
