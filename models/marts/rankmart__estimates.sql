{%- set coverages %}
    with systems as (
        {{ rankmart.system_coverages(ref('int_rankmart__label_weights'), 'select * from ' ~ ref('rankmart__queries'), ref('rankmart__labels')) }}
    )

    select own.system_name, other.system_name as other_name, own.metric, own.coverage, other.coverage as other_coverage
    from systems as own
    inner join systems as other on own.metric = other.metric
{%- endset %}

{{ rankmart.estimates(
    ref('int_rankmart__moments'), ref('int_rankmart__buckets'), 'int_rankmart__resampled',
    'select metric, higher_is_better from ' ~ ref('rankmart__metrics'), coverages,
) }}
