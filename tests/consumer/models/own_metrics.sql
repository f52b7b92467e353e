{{ config(materialized='table') }}

{{ rankmart.query_metrics(ref('search_results'), ref('relevance_labels'), metrics=['mrr', 'precision@1'], threshold=3) }}
