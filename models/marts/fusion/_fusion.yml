anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__fusions
    description: >
      One row per fused system, with its recipe and its comparison with the best of the runs that it is made
      of. After a search, the recipe is the one that did best on all queries, and the figures are out of fold.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__fusions_grain
          arguments:
            key: [system_name]
    columns:
      - name: system_name
        data_type: string
        description: The name of the fused system.
      - name: sources
        data_type: string
        description: The runs that were fused, joined by +.
      - name: is_search
        data_type: boolean
        description: Whether the method and weights were searched for.
      - name: method
        data_type: string
        description: The method, which is rrf, minmax or zscore.
      - name: k
        data_type: integer
        description: The constant of reciprocal rank fusion. NULL for the other methods.
      - name: weights
        data_type: string
        description: The weight of each run, joined by +. They add up to 1.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: mean
        data_type: *double
        description: The mean of the fused system, as in rankmart__system_metrics.
      - name: best_source
        data_type: string
        description: The run that the fused system beats least clearly. NULL if the fused system is the baseline.
      - name: delta
        data_type: *double
        description: The fused system minus that run.
      - name: ci_low
        data_type: *double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: *double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: p_adjusted
        data_type: *double
        description: The p-value of the delta, corrected for the number of comparisons.
      - name: verdict
        data_type: string
        description: "{{ doc('rankmart_verdict') }}"
      - name: recipe
        data_type: string
        description: The method and weights in plain words.
      - name: spec
        data_type: string
        description: The same recipe as a value for the setting fuse.
      - name: opensearch
        data_type: string
        description: The same recipe as the JSON of an OpenSearch search pipeline. NULL if OpenSearch has no such method.
      - name: elasticsearch
        data_type: string
        description: The same recipe as the JSON of an Elasticsearch retriever. NULL if Elasticsearch has no such method.

  - name: rankmart__fusion_grid
    description: >
      One row per variant that a search tried. These means are on all queries, so the highest is too
      optimistic. The fair figure is in rankmart__fusions.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__fusion_grid_grain
          arguments:
            key: [variant_number]
    columns:
      - name: system_name
        data_type: string
        description: The name of the fused system.
      - name: variant_number
        data_type: integer
        description: The order in which the variants were tried. The earlier one wins a tie.
      - name: method
        data_type: string
        description: The method, which is rrf, minmax or zscore.
      - name: k
        data_type: integer
        description: The constant of reciprocal rank fusion. NULL for the other methods.
      - name: weights
        data_type: string
        description: The weight of each run, joined by +. They add up to 1.
      - name: first_weight
        data_type: *double
        description: The weight of the first run, for drawing a curve.
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: mean
        data_type: *double
        description: The mean of the variant over all queries.
      - name: coverage
        data_type: *double
        description: The share of the variant's top results that have a label.
      - name: n_folds_chosen
        data_type: bigint
        description: In how many of the five folds this variant was chosen.
      - name: is_best
        data_type: boolean
        description: Whether it has the best mean over all queries.
