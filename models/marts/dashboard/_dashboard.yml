anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__query_facts
    description: >
      One row per suite, date, system and query. After the columns listed here come two for each metric, such
      as ndcg_10 and ndcg_10_delta, and then the published columns of the queries.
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
        description: The query's language.
      - name: weight
        data_type: *double
        description: The query's weight, if the means are weighted.
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
