{{ config(enabled=rankmart.feature_is_on('reference')) }}

with members as (
    {{ rankmart.scored_segments() }}
),

lists as (
    select * from {{ ref('int_rankmart__reference_lists') }}
),

deltas as (
    select * from {{ ref('rankmart__reference_deltas') }}
),

compared as (
    select * from {{ ref('rankmart__reference_comparisons') }}
),

labelled as (
    select distinct query_id from {{ ref('int_rankmart__compared_labels') }}
),

list_weights as (
    {{ rankmart.list_weights(ref('int_rankmart__compared_weights')) }}
),

max_values as (
    select metric, greatest(max(value), max(reference_value), 1) as max_value from deltas
    group by metric
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

pairs as (
    select
        lists.*,
        compared.metric,
        compared.reference_number,
        compared.is_scorer,
        compared.n_shared_queries,
        deltas.value,
        deltas.reference_value,
        labelled.query_id is not null as is_labelled,
        {#- A query that is new since the reference does not count as missing. #}
        lists.is_shared and case
            when lists.is_failed or lists.reference_is_failed then true
            when lists.is_absent or lists.reference_is_absent
                then deltas.value is not null or labelled.query_id is null or settings.panel_size > 0
            else false
        end as could_matter,
        coalesce(max_values.max_value, 1) as max_value,
        coalesce(ours.list_weight, 0) as list_weight,
        coalesce(ours.labelled_weight, 0) as labelled_weight,
        coalesce(theirs.list_weight, 0) as baseline_list_weight,
        coalesce(theirs.labelled_weight, 0) as baseline_labelled_weight
    from lists
    cross join settings
    inner join compared on lists.system_name = compared.system_name
    left join deltas on lists.system_name = deltas.system_name and compared.metric = deltas.metric and lists.query_id = deltas.query_id
    left join labelled on lists.query_id = labelled.query_id
    left join max_values on compared.metric = max_values.metric
    left join list_weights as ours
        on lists.fingerprint = ours.system_name and compared.metric = ours.metric and lists.query_id = ours.query_id
    left join list_weights as theirs
        on lists.reference_fingerprint = theirs.system_name and compared.metric = theirs.metric and lists.query_id = theirs.query_id
),

intended as (
    select
        'delta' as statistic,
        system_name,
        reference_name || ' in evaluation ' || {{ rankmart.as_text('reference_number') }} as baseline_name,
        metric,
        query_id,
        case
            {#- A sample may change from date to date, as long as enough queries are in both. #}
            when is_new and not is_scorer and n_shared_queries >= 30 then 'not_sampled'
            when is_failed or reference_is_failed then 'failed'
            when is_absent or reference_is_absent or not is_shared then 'absent'
            when value is not null then 'compared'
            when is_scorer or not is_labelled then 'unlabelled'
            else 'nothing_relevant'
        end as status,
        value,
        reference_value as baseline_value,
        weight_share,
        false as is_busy,
        max_value,
        could_matter and (is_absent or value is null) as is_unknown,
        could_matter and (reference_is_absent or value is null) as baseline_is_unknown,
        list_weight, labelled_weight, baseline_list_weight, baseline_labelled_weight
    from pairs
),

{{ rankmart.evidence_by_segment(ref('int_rankmart__reference_estimates')) }}
