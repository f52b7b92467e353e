models:
  - name: stg_rankmart__relation_results
    description: >
      The rankmart_runs relation, checked and ranked. One row per system, query and rank, and one
      with no rank for a failed query.
    config:
      meta: {key: [system_name, query_id, "coalesce(rank, 0)"]}

  - name: stg_rankmart__lists
    description: >
      One row per system and query that its run mentions, with the list's length and whether it
      failed.
    config:
      meta: {key: [system_name, query_id]}

  - name: stg_rankmart__queries
    description: >
      One row per query that any input describes, with all of the user's columns.
      rankmart_is_listed is false for one that only a run or labels describe.
    config:
      meta: {key: [query_id]}

  - name: stg_rankmart__inputs
    description: >
      One row per relation or loaded file that this build scores, as rankmart__inputs describes
      them.
    config:
      meta: {key: [input_kind, input_name]}
