{{ config(enabled=rankmart.feature_is_on('clicks')) }}
{%- set text, option = rankmart.as_text, rankmart.option %}

with left_out as (
    select
        count(*) as n_rows,
        sum(case when query_id is null then impressions else 0 end) as n_blank,
        sum(case when doc_id is not null and shown_at is null then impressions - clicks else 0 end) as n_unplaced,
        sum(unshown_clicks + case when doc_id is null or shown_at is null then clicks else 0 end) as n_unshown
    from {{ ref('stg_rankmart__click_counts') }}
),

searches as (
    select count(*) as n_rows, sum(case when has_repeats then n_searches else 0 end) as n_repeating
    from {{ ref('stg_rankmart__logged_searches') }}
),

rates as (
    select count(*) as n_pairs, count(grade) as n_votes from {{ ref('rankmart__click_rates') }}
),

moved as (
    select count(*) as n_pairs
    from (select distinct query_id, doc_id from {{ ref('int_rankmart__moved_pairs') }}) as pairs
),

cautions as (
    select
        'click_labels' as code, 'warning' as severity,
        {{ text('count(*)') }}
        || ' labels rest on clicks, which favour the system that was logged: what it never showed has none.' as message
    from (select * from {{ ref('rankmart__labels') }} where label_source = 'judge') as labels
    inner join (select * from {{ ref('rankmart__click_rates') }} where grade is not null) as votes
        on labels.query_id = votes.query_id and labels.doc_id = votes.doc_id
    having count(*) > 0

    union all
    select
        'position_bias_not_fitted', 'warning',
        'Position bias is taken from the click rate of each position, which overstates it, since better results are shown higher. '
        {%- if rankmart.runs_python() or rankmart.cli_request() %}
        || 'Only ' || {{ text('n_pairs') }} || ' clicked pairs were seen at several positions, too few to fit a position-based model.'
        {%- else %}
        || {{ text('n_pairs') }} || ' clicked pairs were seen at several positions.'
        || ' `rankmart build` fits a position-based model, if they are enough.'
        {%- endif %}
    from moved
    where (select max(fit_method) from {{ ref('rankmart__position_bias') }}) = 'clicks over expected clicks'

    union all
    select
        'thin_clicks', case when n_votes = 0 then 'warning' else 'note' end,
        'The judge clicks votes on ' || {{ text('n_votes') }} || ' of the ' || {{ text('n_pairs') }}
        || ' logged pairs. The others were shown too rarely: see {{ option("min_expected_clicks") }}.'
    from rates
    where n_votes < n_pairs

    {%- for column, code, message in [
        ('n_unshown', 'clicks_without_impression', 'clicks have no impression with a document and a position, and are left out.'),
        ('n_unplaced', 'impressions_without_position', 'impressions have no position, and are left out.'),
        ('n_blank', 'impressions_without_query', 'impressions have no query, and count only in the online figures.'),
    ] %}

    union all
    select '{{ code }}', 'warning', 'In the search log, ' || {{ text('cast(' ~ column ~ ' as bigint)') }} || ' {{ message }}'
    from left_out
    where {{ column }} > 0
    {%- endfor %}

    union all
    select
        'repeated_impressions', 'warning',
        'In the search log, ' || {{ text('cast(n_repeating as bigint)') }}
        || ' searches have more rows than positions, and each row counts as an impression.'
        || ' Keep one row for each result shown, and give each search its own search_id.'
    from searches
    where n_repeating > 0

    union all
    select 'no_searches', 'note', 'There are no online figures. They need a log with a row for each result shown, and a search_id.'
    from searches
    where n_rows = 0 and (select n_rows from left_out) > 0

    {%- if not rankmart.settings().weight and not rankmart.settings().sample_weight %}

    union all
    select 'log_not_weighted', 'note',
        'Each query counts once. To count it as often as it was searched, set {{ option("weight", "weight") }}.'
    from left_out
    where n_rows > 0
    {%- endif %}
)

select code, severity, {{ text('null') }} as system_name, message from cautions
