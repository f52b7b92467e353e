anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__query_metrics
    description: >
      One row per system, query and metric that has a value by the labels. A query that failed has no row. Nor
      does a query with nothing relevant, unless it is set to score 0.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_metrics_grain
          arguments:
            key: [system_name, query_id, metric]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: value
        data_type: *double
        description: "The metric's value."

  - name: rankmart__query_deltas
    description: >
      One row per system other than the baseline, metric, and query for which both have a value.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_deltas_grain
          arguments:
            key: [system_name, metric, query_id]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: value
        data_type: *double
        description: "The system's value."
      - name: baseline_value
        data_type: *double
        description: "The baseline's value."
      - name: delta
        data_type: *double
        description: The system's value minus the baseline's.
      - name: outcome
        data_type: string
        description: "win, tie or loss, in the metric's own direction."
