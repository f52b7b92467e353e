models:
  - name: int_rankmart__input_cautions
    description: One row per caution about how the inputs were read, and whether their ids join.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__system_cautions
    description: One row per caution about what a system's figures rest on.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__evaluation_cautions
    description: One row per caution about the settings, the labels or the queries as a whole.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__kept_cautions
    description: >
      The cautions on what was kept, corrected or left out: grades, settings and columns.
    config:
      meta: {key: [code, message]}
