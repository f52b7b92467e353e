exposures:
  - name: rankmart_search_quality
    label: Search quality
    type: analysis
    description: The tables that the CLI prints and that a dashboard of search quality would read.
    owner:
      name: rankmart
    depends_on:
      - ref('rankmart__system_metrics')
      - ref('rankmart__segment_metrics')
      - ref('rankmart__comparisons')
      - ref('rankmart__coverage')
      - ref('rankmart__cautions')
      - ref('rankmart__trend')
