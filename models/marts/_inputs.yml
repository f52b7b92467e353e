anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__lists
    description: >
      One row per system and scored query. An eval has rows for its own cases alone.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__lists_grain
          arguments:
            key: [system_name, query_id]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: n_results
        data_type: integer
        description: >
          The list's length, at most the depth setting. NULL if the query failed, if it is absent under
          shared_queries, or if an eval returned no ranking.
      - name: is_failed
        data_type: boolean
        description: Whether the search failed on this query, which leaves its result unknown.
      - name: latency_ms
        data_type: *double
        description: How long the engine took, where the run says so.
      - name: case_digest
        data_type: string
        description: As in rankmart__cases. NULL for a run.
      - name: is_absent
        data_type: boolean
        description: Whether the run has no row at all for this query.

  - name: rankmart__inputs
    description: >
      What was scored. One row per relation or loaded file, and per run or judge within a file.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__inputs_grain
          arguments:
            key: [input_kind, input_name]
    columns:
      - name: input_kind
        data_type: string
        description: runs, qrels, queries, docs, judgments, pairs or audit.
      - name: input_name
        data_type: string
        description: "The system, the judge, the file's name or the relation."
      - name: input_position
        data_type: integer
        description: The order in which files were named, from 1. 0 for a relation.
      - name: load_id
        data_type: bigint
        description: The key of its rows in the store. NULL for a relation.
      - name: source_file
        data_type: string
        description: The path as it was given.
      - name: digest
        data_type: string
        description: "The SHA-256 of the file's content and of the options that it was read with."
      - name: part
        data_type: string
        description: The system or judge within a file that names its own.
      - name: grade_map
        data_type: string
        description: The grade map that the file was loaded with, as a JSON object.
      - name: read_at
        data_type: timestamp
        description: When the build that read it began, in UTC.

  - name: rankmart__settings
    description: >
      One row with the settings of the last evaluation.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - name: invocation_id
        data_type: string
        description: The dbt invocation that began the evaluation.
      - name: evaluated_at
        data_type: timestamp
        description: When it began, in UTC.
      - name: baseline_name
        data_type: string
        description: The baseline. NULL when there are no runs.
      - name: primary_metric
        data_type: string
        description: >
          The nDCG with the deepest cutoff, or else the first metric. For an eval with no rankings or no
          labels, it is the first scorer.
      - name: threshold
        data_type: integer
        description: The lowest grade that is relevant.
      - name: max_grade
        data_type: integer
        description: The top of the scale in err, which is 3 or the highest gold grade above that.
      - name: top_gold_grade
        data_type: integer
        description: The highest gold grade.
      - name: pool_depth
        data_type: integer
        description: How deep gaps are filled and coverage is measured.
      - name: panel_size
        data_type: integer
        description: The number of judges, live and recorded.
      - name: min_votes
        data_type: integer
        description: How many votes a pair needs to get a label.
      - name: alpha
        data_type: *double
        description: The significance level of the verdicts.
      - name: settings
        data_type: string
        description: "Every setting's value, as a JSON object."
      - name: request
        data_type: string
        description: How the build was started. Its form is private.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"

  - name: rankmart__systems
    description: >
      One row per system.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__systems_grain
          arguments:
            key: [system_name]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: system_order
        data_type: integer
        description: "The order in which runs were named, from 1. A relation's systems come first, by name."
      - name: is_baseline
        data_type: boolean
        description: Whether the others are compared with this one.
      - name: is_eval
        data_type: boolean
        description: Whether it is a Python eval, which is scored on its own cases alone.
      - name: is_ranking
        data_type: boolean
        description: False for an eval whose task returns no rankings.

  - name: rankmart__metrics
    description: >
      One row per metric that was computed.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__metrics_grain
          arguments:
            key: [metric]
    columns:
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: family
        data_type: string
        description: The metric without its cutoff, or scorer for one of a Python eval.
      - name: k
        data_type: integer
        description: The cutoff. NULL when the metric has none.
      - name: higher_is_better
        data_type: boolean
        description: Whether a higher value of the metric is better.
      - name: is_primary
        data_type: boolean
        description: Whether this is the primary metric, which verdicts use.
      - name: metric_order
        data_type: integer
        description: The order in which metrics were named, from 1.

  - name: rankmart__queries
    description: >
      One row per scored query.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__queries_grain
          arguments:
            key: [query_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The text as given. NULL when no input has it.
      - name: normalised_text
        data_type: string
        description: The text in lower case, with one form of each letter and digit.
      - name: language
        data_type: string
        description: The language as given, or else as detected from the script. It is und when it cannot be known.
      - name: weight
        data_type: *double
        description: The traffic weight. NULL when means are not weighted.
      - name: weight_share
        data_type: *double
        description: The weight divided by the largest weight. It is 1 when means are not weighted.

  - name: rankmart__query_segments
    description: >
      One row per scored query and segment that it belongs to.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__query_segments_grain
          arguments:
            key: [query_id, dimension, segment]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: dimension
        data_type: string
        description: "{{ doc('rankmart_dimension') }}"
      - name: segment
        data_type: string
        description: "{{ doc('rankmart_segment') }}"
