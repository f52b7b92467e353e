models:
  - name: rankmart__docs
    description: >
      One row per described document that is within the pool depth of any system, or has a grade above 0.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__docs_grain
          arguments:
            key: [doc_id]
    columns:
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: title
        data_type: string
        description: The document's title.
      - name: text
        data_type: string
        description: The document's text.
      - name: fields
        data_type: string
        description: The document's other published columns, as a JSON object.

  - name: rankmart__pool
    description: >
      The gaps. One row per pair that is within the pool depth of any system and has no gold
      label. A search for the best fusion adds the top results of all its variants.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__pool_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: best_rank
        data_type: integer
        description: The best rank that any system gives it.
      - name: n_systems
        data_type: bigint
        description: How many systems have it within the pool depth.
