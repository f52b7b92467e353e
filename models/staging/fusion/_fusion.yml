models:
  - name: stg_rankmart__fusion_inputs
    description: >
      One row per fusion, query and document that any of its runs returned. It has the document's rank and
      normalised scores in each run.
    config:
      meta: {key: [system_name, query_id, doc_id]}
