models:
  - name: int_rankmart__listed_docs
    description: >
      One row per result that a pairwise judge is shown, with its texts. Empty when there is no
      such judge.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__listed_docs_grain
          arguments:
            key: [system_name, query_id, rank]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: rank
        data_type: integer
        description: The place in the list.
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: title
        data_type: string
        description: The document's title.
      - name: text
        data_type: string
        description: Its text.
      - name: fields
        data_type: string
        description: Its other columns, as a JSON object.

  - name: int_rankmart__matchups
    description: >
      One row per system other than the baseline and query on which neither failed. Empty when
      there is no pairwise judge.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__matchups_grain
          arguments:
            key: [system_name, query_id]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The query as given.
      - name: language
        data_type: string
        description: Its language.
      - name: is_identical
        data_type: boolean
        description: Whether the two lists are the same.
      - name: content_hash
        data_type: string
        description: The hash of the query and both lists.
