anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__position_bias
    description: >
      One row per position in the search log.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__position_bias_grain
          arguments:
            key: [position]
    columns:
      - name: position
        data_type: integer
        description: The position in the list, from 1.
      - name: examination
        data_type: *double
        description: How often the position is looked at, relative to the top.
      - name: standard_error
        data_type: *double
        description: The standard error of the examination, as a share of it. NULL where no model was fitted.
      - name: impressions
        data_type: bigint
        description: The number of results that were shown at this position.
      - name: clicks
        data_type: bigint
        description: The number of those results that were clicked.
      - name: fit_method
        data_type: string
        description: position-based model, or clicks over expected clicks.

  - name: rankmart__click_rates
    description: >
      One row per pair that the search log shows.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__click_rates_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: impressions
        data_type: bigint
        description: How often it was shown.
      - name: clicks
        data_type: bigint
        description: How often it was clicked.
      - name: attractiveness
        data_type: *double
        description: Its chance of a click at the top position, shrunk towards the average.
      - name: expected_clicks
        data_type: *double
        description: The clicks that an average result would get if it were shown as often and as high.
      - name: click_ratio
        data_type: *double
        description: Clicks divided by expected clicks, with 1 added to both.
      - name: grade
        data_type: integer
        description: The vote of the judge clicks. NULL where it abstains.

  - name: rankmart__online_metrics
    description: >
      One row per logged system, measure and date, and one for all dates together.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__online_metrics_grain
          arguments:
            key: [system_name, time_period, measure]
    columns:
      - name: system_name
        data_type: string
        description: The variant that the log names, or logged.
      - name: time_period
        data_type: string
        description: all, or the date as text.
      - name: data_date
        data_type: date
        description: That date. NULL for all.
      - name: measure
        data_type: string
        description: click_through_rate, abandonment, first_click_reciprocal_rank, zero_results or conversion.
      - name: value
        data_type: *double
        description: The value of the measure.
      - name: ci_low
        data_type: *double
        description: The lower end of its 95% interval. NULL under 30 searches.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: standard_error
        data_type: *double
        description: The standard error, with the search as the unit.
      - name: n_searches
        data_type: bigint
        description: The searches that it covers.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__online_comparisons
    description: One row per logged system, measure and period, compared with the logged baseline.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__online_comparisons_grain
          arguments:
            key: [system_name, time_period, measure]
    columns:
      - name: system_name
        data_type: string
        description: The variant that the log names.
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: time_period
        data_type: string
        description: all, or the date as text.
      - name: data_date
        data_type: date
        description: That date. NULL for all.
      - name: measure
        data_type: string
        description: click_through_rate, abandonment, first_click_reciprocal_rank, zero_results or conversion.
      - name: value
        data_type: *double
        description: The system's value of the measure.
      - name: baseline_value
        data_type: *double
        description: The baseline's value of the measure.
      - name: delta
        data_type: *double
        description: The system's value minus the baseline's.
      - name: ci_low
        data_type: *double
        description: The lower end of its 95% interval. NULL under 30 searches on either side.
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_value
        data_type: *double
        description: The p-value of a two-sided z-test.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction across systems and measures, within this period.
      - name: verdict
        data_type: string
        description: better, worse or no detectable difference.
