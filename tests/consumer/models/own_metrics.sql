{{ config(materialized='table') }}

{{ rankmart.query_metrics(
    ref('search_results'), ref('relevance_labels'), metrics=['mrr', 'precision@1'], threshold=5, grade_map='0=0,1=1,2=2,3=5'
) }}
