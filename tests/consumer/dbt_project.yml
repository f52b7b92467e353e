name: shop
profile: shop

flags:
  send_anonymous_usage_stats: false

vars:
  rankmart_runs: "{{ ref('shop', 'search_results') }}"
  rankmart_qrels: "{{ ref('shop', 'relevance_labels') }}"
  rankmart_queries: "{{ ref('shop', 'search_queries') }}"
  rankmart_docs: "{{ ref('shop', 'products') }}"
  rankmart_baseline: live
  rankmart_metrics: [ndcg@3, mrr]
  rankmart_stratify: department
  rankmart_segment: {busy: "searches > 50"}

models:
  rankmart:
    marts:
      +schema: quality
