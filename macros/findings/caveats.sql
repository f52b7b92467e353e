{#- The cautions that qualify a verdict, gravest first. The CLI reads this list too.
      clause    is added to the verdict on a system, unless that comes from an audit and audit_corrects is set
      sentence  goes with the evaluation into the history and the gate
      in_headline  the clause is in a report's title too -#}
{% macro caveats() %}
{{ return({
    'mock_judge': {
        'clause': 'mock labels are no signal of quality',
        'sentence': 'The mock judge was used, which is no signal of quality.',
        'covers': ['unvalidated_judge', 'chance_judge'],
    },
    'unvalidated_judge': {
        'clause': 'it rests on an unvalidated judge',
        'sentence': 'Some labels come from an unvalidated judge.',
        'audit_corrects': True,
    },
    'chance_judge': {
        'clause': 'a judge may be no better than chance',
        'sentence': 'Some labels come from a judge that may be no better than chance.',
        'audit_corrects': True,
    },
    'click_labels': {
        'clause': 'clicks favour the system that was logged',
        'sentence': 'Some labels come from clicks, which favour the system that was logged.',
        'audit_corrects': True,
    },
    'unvalidated_scorer': {
        'clause': 'a scorer is unvalidated',
        'sentence': 'Some scores come from an unvalidated scorer.',
    },
    'audit_small': {'clause': 'the audit is too small to rely on', 'sentence': 'The audit is too small to rely on.'},
    'audit_partial': {'clause': 'the audit is partial', 'sentence': 'The audit is partial.'},
    'no_query_overlap': {'clause': 'a run shares no query with the labels', 'covers': ['query_ids_differ']},
    'query_ids_differ': {'clause': 'some query ids do not match'},
    'doc_ids_differ': {'clause': 'some document ids do not match'},
    'reversed_ranks': {'clause': 'a run is scored against its own ranks', 'in_headline': True},
    'rising_scores': {'clause': 'a run may be reversed', 'in_headline': True},
    'unstated_scale': {'clause': 'gold and the judges may grade on different scales', 'in_headline': True},
    'low_coverage': {'clause': 'coverage is too low to trust', 'in_headline': True, 'audit_corrects': True},
    'missing_could_decide': {'clause': 'absent or failed queries could decide it', 'in_headline': True},
    'few_queries_compared': {'clause': 'too few of the queries were compared', 'in_headline': True},
    'too_few_queries': {'clause': 'there are too few queries to tell'},
}) }}
{% endmacro %}


{#- Selects one row with the caveats of the last evaluation, and whether it has the statistics that were asked for. -#}
{% macro evaluation_caveat() %}
    select
        nullif(trim(''
            {%- set caveats = rankmart.caveats() %}
            {%- for code, caveat in caveats.items() if 'sentence' in caveat %}
            || case
                {%- for other in caveats if code in caveats[other].get('covers', []) %}
                when {{ rankmart.count_where("code = '" ~ other ~ "'") }} > 0 then ''
                {%- endfor %}
                when {{ rankmart.count_where("code = '" ~ code ~ "'") }} > 0 then ' {{ caveat.sentence }}'
                else ''
            end
            {%- endfor %}
        ), '') as caveat,
        {{ rankmart.count_where("code = 'not_resampled'") }} = 0 as has_statistics
    from {{ ref('rankmart__cautions') }}
{% endmacro %}
