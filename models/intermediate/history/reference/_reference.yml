models:
  - name: int_rankmart__date_changes
    description: >
      One row per metric and segment of a single system, with its change since the reference date. The change is
      split into ranking, labels and query mix.
    config:
      meta: {key: [system_name, metric, dimension, segment]}
