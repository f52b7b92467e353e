anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_online
    description: >
      One row per evaluation, logged system and online measure. A dated evaluation covers the searches of its date.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_online_grain
          arguments:
            key: [evaluation_id, system_name, measure]
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: measure
        data_type: string
        description: As in rankmart__online_metrics.
      - name: value
        data_type: *double
        description: As in rankmart__online_metrics.
      - name: ci_low
        data_type: *double
        description: As in rankmart__online_metrics.
      - name: ci_high
        data_type: *double
        description: As in rankmart__online_metrics.
      - name: standard_error
        data_type: *double
        description: As in rankmart__online_metrics.
      - name: n_searches
        data_type: bigint
        description: As in rankmart__online_metrics.
