anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__query_contributions
    description: >
      One row per system other than the baseline, metric and query that both cover.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_contributions_grain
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
      - name: delta
        data_type: *double
        description: The system's value minus the baseline's.
      - name: contribution
        data_type: *double
        description: >
          That delta times the query's share of the weight. The contributions add up to the delta by the
          labels.

  - name: rankmart__result_changes
    description: >
      One row per system other than the baseline, query and document whose rank within the pool
      depth differs from the baseline's.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__result_changes_grain
          arguments:
            key: [system_name, query_id, doc_id]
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
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: movement
        data_type: string
        description: entered, left, up or down.
      - name: rank
        data_type: integer
        description: The rank in the system's list. NULL if the document left the top results.
      - name: baseline_rank
        data_type: integer
        description: The rank in the baseline's list. NULL if the document entered the top results.
      - name: grade
        data_type: integer
        description: NULL when the result is unlabelled.
      - name: label_source
        data_type: string
        description: gold or judge.

  - name: rankmart__missed_documents
    description: >
      One row per relevant label whose document no system has within the pool depth.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__missed_documents_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The label.
      - name: title
        data_type: string
        description: The title of the document, if the documents were given.
      - name: text
        data_type: string
        description: The text of the document, if the documents were given.

  - name: rankmart__query_overlap
    description: >
      One row per system other than the baseline, and query on which neither failed. It compares
      their results within the pool depth, and needs no labels.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_overlap_grain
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
      - name: jaccard
        data_type: *double
        description: >
          The number of documents in both lists, divided by the number in either. It is 1 for two empty lists.
      - name: rbo
        data_type: *double
        description: Extrapolated rank-biased overlap with p = 0.9, to the end of the longer list. 1 for equal lists.
      - name: n_shared
        data_type: bigint
        description: The number of documents that are in both lists.
      - name: is_changed
        data_type: boolean
        description: Whether the lists differ at all.

  - name: rankmart__overlap
    description: >
      One row per system other than the baseline, with the means of rankmart__query_overlap.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__overlap_grain
          arguments:
            key: [system_name]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: baseline_name
        data_type: string
        description: "{{ doc('rankmart_baseline_name') }}"
      - name: jaccard
        data_type: *double
        description: The mean Jaccard overlap, weighted if the queries have weights.
      - name: rbo
        data_type: *double
        description: The mean rank-biased overlap, weighted in the same way.
      - name: n_changed
        data_type: bigint
        description: The queries whose lists differ.
      - name: n_queries
        data_type: bigint
        description: The queries on which neither system failed.
