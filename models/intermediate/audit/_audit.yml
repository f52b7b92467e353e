models:
  - name: int_rankmart__audit_labels
    description: >
      One row per human grade on an audited query, from the audit or else from gold.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__audit_labels_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}

  - name: int_rankmart__audit_summary
    description: >
      One row on whether the audit is whole, random and apart from gold. Empty when there is no
      audit.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - name: n_queries
        data_type: bigint
        description: The scored queries.
      - name: n_complete
        data_type: bigint
        description: Those that are completely audited.
      - name: n_partial
        data_type: bigint
        description: Those that are audited in part.
      - name: is_our_draw
        data_type: boolean
        description: Whether they are the first in the seeded order.
      - name: is_leaked
        data_type: boolean
        description: Whether they have far more gold than the others.

  - name: int_rankmart__audit_values
    description: >
      One row per mean or delta and scored query, with its value under the labels and, if audited,
      under human grades. Empty when there is no audit.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__audit_values_grain
          arguments:
            key: [statistic, system_name, metric, query_id]
    columns:
      - {name: statistic, data_type: string}
      - {name: system_name, data_type: string}
      - {name: metric, data_type: string}
      - {name: query_id, data_type: string}
      - {name: weight_share, data_type: double}
      - {name: is_audited, data_type: boolean}
      - {name: predicted, data_type: double}
      - {name: human, data_type: double}

  - name: int_rankmart__audit_fingerprint
    description: >
      One row with a fingerprint of the audit's values.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - {name: settings, data_type: string}
      - {name: fingerprint, data_type: string}

  - name: int_rankmart__corrections
    description: >
      One row per corrected mean and delta, as rankmart__corrected_metrics describes them.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__corrections_grain
          arguments:
            key: [statistic, system_name, metric]
    columns:
      - name: statistic
        data_type: string
        description: mean or delta.
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: estimate
        data_type: double
        description: The corrected estimate.
      - name: ci_low
        data_type: double
        description: The lower end of its interval.
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: audit_estimate
        data_type: double
        description: The estimate from the audit alone.
      - name: audit_ci_low
        data_type: double
        description: The lower end of its interval.
      - name: audit_ci_high
        data_type: double
        description: The upper end.
      - name: predicted_weight
        data_type: double
        description: "How far the judges' values are leant on."
      - name: n_audited
        data_type: bigint
        description: The audited queries.
      - name: n_queries
        data_type: bigint
        description: All queries.
      - name: reason
        data_type: string
        description: Why the estimate is NULL.
      - name: fingerprint
        data_type: string
        description: The fingerprint of the inputs.
