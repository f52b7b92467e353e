anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__calibration
    description: >
      What the calibrated panel did. One row for the queries with gold, and one for those without.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__calibration_grain
          arguments:
            key: [applies_to]
    columns:
      - name: applies_to
        data_type: string
        description: The group of queries.
      - name: method
        data_type: string
        description: The method that cross-validation chose.
      - name: n_pairs
        data_type: bigint
        description: The gaps in the group.
      - name: kappa
        data_type: *double
        description: "The method's cross-validated kappa with gold."
      - name: kappa_majority
        data_type: *double
        description: "The majority's kappa on the same pairs."
      - name: note
        data_type: string
        description: What was used and why.
