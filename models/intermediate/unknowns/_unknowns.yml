models:
  - name: int_rankmart__query_units
    description: >
      One row per scored query and metric that has a range. A unit is how much the metric rises when its sum
      rises by 1, both now and at the least once all gaps are filled.
    config:
      meta: {key: [query_id, metric]}

  - name: int_rankmart__results_without_gold
    description: >
      One row per system other than the baseline, and pair without gold that either of the two has
      within the pool depth.
    config:
      meta: {key: [system_name, query_id, doc_id]}

  - name: int_rankmart__delta_ranges
    description: >
      One row per comparison whose metric has a range, with the least and the most that its delta
      could be over the unlabelled results.
    config:
      meta: {key: [system_name, metric]}

  - name: int_rankmart__unknowns_cautions
    description: >
      One row per caution about the unlabelled results.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__label_errors
    description: >
      One row per judge's label, with how far a person's grade would probably lie from it.
    config:
      meta: {key: [query_id, doc_id]}
