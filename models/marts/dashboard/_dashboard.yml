anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__query_facts
    description: >
      One row per suite, date, system and query. After these columns come two for each metric, as ndcg_10 and
      ndcg_10_delta, and then the queries' own.
    config:
      # Its columns follow the metrics and the queries.
      contract: {enforced: false}
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_facts_grain
          arguments:
            key: [suite, as_of_date, system_name, query_id]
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
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The query.
      - name: language
        data_type: string
        description: Its language.
      - name: weight
        data_type: *double
        description: Its weight, if the weight setting is on.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
