models:
  - name: rankmart__docs
    description: >
      One row per described document within the pool depth of any system.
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
        description: Its title.
      - name: text
        data_type: string
        description: Its text.
      - name: fields
        data_type: string
        description: Its other columns, as a JSON object.
