models:
  - name: int_rankmart__best_orders
    description: >
      One row per labelled result, with the rank that it would have if its list were sorted by grade.
    config:
      meta: {key: [system_name, query_id, doc_id]}

  - name: int_rankmart__best_values
    description: >
      One row per list, with the value of its best order. The system with the empty name has the ideal list of
      each query.
    config:
      meta: {key: [system_name, query_id]}

  - name: int_rankmart__losses
    description: >
      One row per list, with its two losses and their cause.
    config:
      meta: {key: [system_name, query_id]}

  - name: int_rankmart__stakes
    description: >
      The rows of rankmart__diagnosis, with each query's share of the traffic or value, and of the system's
      loss.
    config:
      meta: {key: [system_name, query_id]}

  - name: int_rankmart__query_groups
    description: >
      One row per scored query and group that it belongs to: a segment, a length or a frequent word.
    config:
      meta: {key: [query_id, kind, pattern]}
