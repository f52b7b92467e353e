{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set caution = rankmart.caution %}

with left_out as (
    select
        count(*) as n_rows,
        cast(sum(case when query_id is null and (doc_id is null or shown_at is not null) then impressions else 0 end) as bigint) as n_blank,
        cast(sum(case when doc_id is not null and shown_at is null then impressions - clicks else 0 end) as bigint) as n_unplaced,
        cast(sum(unshown_clicks + case when doc_id is null or shown_at is null then clicks else 0 end) as bigint) as n_unshown
    from {{ ref('stg_rankmart__click_counts') }}
),

searches as (
    select count(*) as n_rows, cast(sum(case when has_repeats then n_searches else 0 end) as bigint) as n_repeating
    from {{ ref('stg_rankmart__logged_searches') }}
),

overlaps_of_logs as (
    select count(distinct data_date) as n_dates
    from (
        select data_date from {{ ref('stg_rankmart__logged_searches') }}
        group by system_name, data_date
        having count(distinct log_name) > 1
    ) as shared_dates
),

rates as (
    select count(*) as n_pairs, count(grade) as n_votes from {{ ref('rankmart__click_rates') }}
),

moved as (
    select count(*) as n_pairs
    from (select distinct query_id, doc_id from {{ ref('int_rankmart__moved_pairs') }}) as pairs
),

click_labels as (
    select count(*) as n_labels
    from (select * from {{ ref('rankmart__labels') }} where label_source = 'judge') as labels
    inner join (select * from {{ ref('rankmart__click_rates') }} where grade is not null) as votes
        on labels.query_id = votes.query_id and labels.doc_id = votes.doc_id
)

select {{ caution('click_labels') }} from click_labels
where n_labels > 0
union all
select {{ caution('position_bias_not_fitted' ~ ('' if rankmart.runs_python() or rankmart.cli_request() else '/dbt')) }} from moved
where (select max(fit_method) from {{ ref('rankmart__position_bias') }}) = 'clicks over expected clicks'
union all
select {{ caution('thin_clicks') }} from rates
where n_votes between 1 and n_pairs - 1
union all
select {{ caution('thin_clicks/none') }} from rates
where n_votes = 0 and n_pairs > 0
union all
select {{ caution('clicks_without_impression') }} from left_out
where n_unshown > 0
union all
select {{ caution('impressions_without_position') }} from left_out
where n_unplaced > 0
union all
select {{ caution('impressions_without_query') }} from left_out
where n_blank > 0
union all
select {{ caution('repeated_impressions') }} from searches
where n_repeating > 0
union all
select {{ caution('overlapping_logs') }} from overlaps_of_logs
where n_dates > 0
union all
select {{ caution('no_searches') }} from searches
where n_rows = 0 and (select n_rows from left_out) > 0
