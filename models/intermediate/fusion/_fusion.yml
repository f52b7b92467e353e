models:
  - name: int_rankmart__fusion_variants
    description: >
      One row per method and set of weights that a fusion uses or tries.
    config:
      meta: {key: [variant_number]}

  - name: int_rankmart__variant_results
    description: >
      One row per variant, scored query and top result.
    config:
      meta: {key: [variant_number, query_id, rank]}

  - name: int_rankmart__variant_values
    description: >
      One row per variant of a search and query, for the primary metric and for the share of the top results
      that have a label. The column system_name holds the variant's number.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__variant_means
    description: >
      One row per variant and fold, with its mean on the queries outside that fold, and whether it did best
      there. Fold 0 leaves out no query.
    config:
      meta: {key: [variant_number, fold]}

  - name: int_rankmart__fused_results
    description: >
      One row per fused system, query and result.
    config:
      meta: {key: [system_name, query_id, rank]}

  - name: int_rankmart__fusion_cautions
    description: >
      One row per caution about a search for the best fusion.
    config:
      meta: {key: [code, message]}
