models:
  - name: int_rankmart__contents
    description: >
      One row per run and loaded file of this evaluation, with a fingerprint of its content. For the
      archive, the merged labels and the scored queries have one each.
    config:
      meta: {key: [input_kind, input_name]}
