anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__diagnosis
    description: >
      One row per system and query. It splits what the query lost on the primary metric into ranking and
      retrieval, and names the cause.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__diagnosis_grain
          arguments:
            key: [system_name, query_id]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: metric
        data_type: string
        description: "{{ doc('rankmart_metric') }}"
      - name: value
        data_type: *double
        description: The value of the query, as in rankmart__query_metrics. NULL if the query has none.
      - name: ranking_loss
        data_type: *double
        description: What the best order of the returned results would gain.
      - name: retrieval_loss
        data_type: *double
        description: What the documents that were not returned would gain on top of that.
      - name: cause
        data_type: string
        description: "{{ doc('rankmart_cause') }}"
      - name: is_unsure
        data_type: boolean
        description: "{{ doc('rankmart_is_unsure') }}"
      - name: loss
        data_type: *double
        description: "{{ doc('rankmart_loss') }}"
      - name: doc_id
        data_type: string
        description: The document that should have been shown, or shown higher.
      - name: doc_grade
        data_type: *double
        description: "{{ doc('rankmart_doc_grade') }}"
      - name: doc_rank
        data_type: integer
        description: "{{ doc('rankmart_doc_rank') }}"

  - name: rankmart__causes
    description: >
      One row per system and cause of loss.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__causes_grain
          arguments:
            key: [system_name, cause]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: cause
        data_type: string
        description: "{{ doc('rankmart_cause') }}"
      - name: n_queries
        data_type: bigint
        description: The number of queries with this cause.
      - name: n_unsure
        data_type: bigint
        description: The number of these queries whose cause is unsure.
      - name: loss_share
        data_type: *double
        description: "{{ doc('rankmart_loss_share') }}"

  - name: rankmart__opportunities
    description: >
      The 50 queries of each system that are most worth fixing, in order of stake times loss.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__opportunities_grain
          arguments:
            key: [system_name, place]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: place
        data_type: integer
        description: The place in the list, from 1.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: query_text
        data_type: string
        description: The text of the query.
      - name: cause
        data_type: string
        description: "{{ doc('rankmart_cause') }}"
      - name: is_unsure
        data_type: boolean
        description: "{{ doc('rankmart_is_unsure') }}"
      - name: value
        data_type: *double
        description: The value of the query on the primary metric.
      - name: loss
        data_type: *double
        description: "{{ doc('rankmart_loss') }}"
      - name: stake
        data_type: *double
        description: The query's value in the column that query_value names, or else its weight, or else 1.
      - name: loss_share
        data_type: *double
        description: "{{ doc('rankmart_loss_share') }}"
      - name: doc_id
        data_type: string
        description: The document that should have been shown, or shown higher.
      - name: title
        data_type: string
        description: The title of that document, or else the start of its text.
      - name: doc_grade
        data_type: *double
        description: "{{ doc('rankmart_doc_grade') }}"
      - name: doc_rank
        data_type: integer
        description: "{{ doc('rankmart_doc_rank') }}"

  - name: rankmart__loss_patterns
    description: >
      One row per system and group of queries that was examined, with a test of whether the group loses more
      than the other queries do.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__loss_patterns_grain
          arguments:
            key: [system_name, kind, pattern]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: kind
        data_type: string
        description: What the queries of the group share, which is a segment, a length or a word.
      - name: pattern
        data_type: string
        description: The segment, the length or the word.
      - name: n_queries
        data_type: bigint
        description: The number of queries in the group.
      - name: mean_loss
        data_type: *double
        description: The mean loss of these queries. Each query counts once.
      - name: other_mean_loss
        data_type: *double
        description: The mean loss of all other queries.
      - name: stake_share
        data_type: *double
        description: The group's share of the traffic, or of the column that query_value names.
      - name: loss_share
        data_type: *double
        description: "{{ doc('rankmart_loss_share') }}"
      - name: p_value
        data_type: *double
        description: The chance of a mean loss this high if the losses were shuffled over the queries.
      - name: p_adjusted
        data_type: *double
        description: The p-value after Holm's correction for all the groups that were examined for this system.
      - name: is_significant
        data_type: boolean
        description: Whether p_adjusted is at most alpha.

  - name: rankmart__repeats
    description: >
      One row per title, or value of a column that repeats_by names, that appears more than once in the top
      results of a list.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__repeats_grain
          arguments:
            key: [system_name, query_id, field, field_value]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: field
        data_type: string
        description: The column of the documents whose value is repeated.
      - name: field_value
        data_type: string
        description: The value that is repeated.
      - name: n_results
        data_type: bigint
        description: The number of top results that have it.
      - name: first_rank
        data_type: integer
        description: The rank of the first of these results.
