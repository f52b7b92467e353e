anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_query_metrics
    description: >
      One row per suite, date, system, metric and query, from the last evaluation of that date. Rows
      expire after query_history_days.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_query_metrics_grain
          arguments:
            key: [suite, as_of_date, system_name, metric, query_id]
            is_history: true
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: value
        data_type: *double
        description: The value of the metric on this query.
      - name: delta
        data_type: *double
        description: The difference from the baseline. NULL for the baseline, and where it has no value.
      - name: weight
        data_type: *double
        description: The query's weight, if the weight setting is on.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
