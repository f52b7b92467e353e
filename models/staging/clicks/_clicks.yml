models:
  - name: stg_rankmart__logged_results
    description: >
      One row per log, system, query, document and position as they were written, with their
      counts.
    config:
      meta: {not_null: impressions}

  - name: stg_rankmart__logged_searches
    description: >
      One row per log, system, date and way in which a search went, with the number of such
      searches.
    config:
      meta: {not_null: n_searches}

  - name: stg_rankmart__click_counts
    description: >
      The rows of stg_rankmart__logged_results, checked, with query ids and with positions from 1.
    config:
      meta: {not_null: system_name}

  - name: stg_rankmart__logged_queries
    description: >
      One row per logged query, with its most common spelling and its traffic. The head, the torso and the
      tail each have about a third of the traffic.
    config:
      meta: {key: [query_id]}

  - name: stg_rankmart__logged_runs
    description: >
      What each logged system showed, as a run. A query that never had results has one row, with
      no rank.
    config:
      meta: {not_null: query_id}
