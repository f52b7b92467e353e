anchors:
  - &enabled "{{ var('rankmart_demo', project_name == 'rankmart') | string | lower == 'true' }}"
  - &text "{{ 'string' if target.type in ('spark', 'databricks', 'bigquery') else 'varchar' }}"
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

seeds:
  - name: rankmart_demo_docs
    description: The demo's invented products, in English and Persian.
    config:
      enabled: *enabled
      column_types: {doc_id: *text, title: *text, text: *text, brand: *text, category: *text}
  - name: rankmart_demo_queries
    description: The demo's queries, with two strata and a traffic weight.
    config:
      enabled: *enabled
      column_types: {query_id: *text, query_text: *text, intent: *text, traffic_band: *text, weight: integer}
  - name: rankmart_demo_qrels
    description: The demo's model-labelled gold grades, which have gaps.
    config:
      enabled: *enabled
      column_types: {query_id: *text, doc_id: *text, grade: integer}
  - name: rankmart_demo_judgments
    description: A model's recorded votes on the demo's top results and gold pairs.
    config:
      enabled: *enabled
      column_types: {judge_name: *text, query_id: *text, doc_id: *text, grade: integer}
  - name: rankmart_demo_runs
    description: The demo's three systems, as scripts/rank_demo.py ranks them.
    config:
      enabled: *enabled
      column_types: {system_name: *text, query_id: *text, doc_id: *text, rank: integer, score: *double}
  - name: rankmart_demo_clicks
    description: A simulated A/B test of two of the demo's systems, from scripts/simulate_clicks.py.
    config:
      enabled: *enabled
      column_types:
        {search_id: integer, data_date: date, system_name: *text, query_id: *text, position: integer, doc_id: *text, clicked: integer, conversion: integer}
