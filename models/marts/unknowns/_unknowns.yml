anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__unknowns
    description: >
      What a comparison leaves open. One row per system other than the baseline, and metric.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__unknowns_grain
          arguments:
            key: [system_name, metric]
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
      - name: delta
        data_type: *double
        description: The delta with unlabelled results taken as not relevant.
      - name: delta_min
        data_type: *double
        description: The lowest delta that any grading of the unlabelled results in the pool could give.
      - name: delta_max
        data_type: *double
        description: The highest delta that any grading of those results could give.
      - name: sign_could_flip
        data_type: boolean
        description: Whether that range has deltas of both signs.
      - name: verdict_could_flip
        data_type: boolean
        description: Whether some delta in that range would get another verdict, at the same spread.
      - name: min_detectable_delta
        data_type: *double
        description: The smallest true difference that the test would find 80% of the time.
      - name: target_delta
        data_type: *double
        description: The value of the setting target_delta.
      - name: queries_needed
        data_type: bigint
        description: The number of queries that are needed to find target_delta 80% of the time.
      - name: reason
        data_type: string
        description: Why the range or the detectable delta is NULL.

  - name: rankmart__labelling_queue
    description: >
      What to label next. One row per pair in the pool.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__labelling_queue_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: priority
        data_type: bigint
        description: The place in the queue, from 1.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: impact
        data_type: *double
        description: Roughly the most that the pair's grade could move any comparison on the primary metric.
      - name: best_rank
        data_type: integer
        description: The best rank that any system gives it.
      - name: judge_grade
        data_type: integer
        description: "The panel's grade, which a human one would replace."
      - name: doubt
        data_type: *double
        description: "How far a person's grade would probably lie from its label, where the whole scale is 1. With no label, 0.5."
      - name: expected_impact
        data_type: *double
        description: >
          How far the likely error of the label would move the comparisons, as the root of their summed
          squares. The queue is in this order.
