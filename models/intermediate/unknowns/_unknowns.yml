models:
  - name: int_rankmart__query_units
    description: >
      One row per scored query and metric that has a range. A unit is what 1 in the metric's sum
      is worth, now and at its least with all gaps filled.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__query_units_grain
          arguments:
            key: [query_id, metric]

  - name: int_rankmart__contested
    description: >
      One row per system other than the baseline, and pair without gold that either of the two has
      within the pool depth.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__contested_grain
          arguments:
            key: [system_name, query_id, doc_id]

  - name: int_rankmart__delta_ranges
    description: >
      One row per comparison whose metric has a range, with the least and the most that its delta
      could be over the unlabelled results.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__delta_ranges_grain
          arguments:
            key: [system_name, metric]

  - name: int_rankmart__unknowns_cautions
    description: >
      One row per caution about the unlabelled results.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__unknowns_cautions_grain
          arguments:
            key: [code, message]
