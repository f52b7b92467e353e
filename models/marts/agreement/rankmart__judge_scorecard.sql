{{ config(enabled=rankmart.feature_is_on('agreement')) }}

with judges as (
    select distinct judge_name from {{ ref('int_rankmart__ratings') }}
    where rater_kind in ('judge', 'panel')
),

checked as (
    select judge_name, checked_on, {{ rankmart.agreement_columns() }}
    from {{ ref('int_rankmart__checked_votes') }}
    where is_preferred
    group by judge_name, checked_on
),

agreement as (
    select every_row.*
    from (select * from {{ ref('rankmart__agreement') }}) as every_row
    left join checked on every_row.judge_name = checked.judge_name
    where
        language = 'all'
        and comparison = case when statistic in ('kendall_tau', 'spearman_rho') then 'gold' else coalesce(checked_on, 'gold') end
),

computed as (
    select * from {{ rankmart.python_output('int_rankmart__agreement') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

voters as (
    {%- if rankmart.feature_is_on('judges') %}
    select judge_name, is_validated, 1000 * {{ rankmart.exact_mean('cost_usd') }} as cost_per_1000 from {{ ref('rankmart__votes') }}
    group by judge_name, is_validated
    {%- else %}
    {{ rankmart.literal_rows({'judge_name': 'string', 'is_validated': 'boolean', 'cost_per_1000': 'double'}) }}
    {%- endif %}
),

figures as (
    select
        agreement.judge_name,
        {%- for statistic in ['within_one', 'kappa_quadratic', 'alpha_ordinal', 'kendall_tau', 'spearman_rho'] %}
        max(case when statistic = '{{ statistic }}' then value end) as {{ statistic }},
        {%- endfor %}
        {%- for statistic in ['binary_agreement', 'kappa_binary'] %}
        max(case when statistic = '{{ statistic }}_' || {{ rankmart.as_text('threshold') }} then value end) as {{ statistic }},
        {%- endfor %}
        max(case when statistic = 'kappa' then ci_low end) as kappa_ci_low,
        max(case when statistic = 'kappa' then ci_high end) as kappa_ci_high,
        coalesce(max(case when statistic = 'kappa' then reason end), max(case when statistic = 'kendall_tau' then reason end)) as reason
    from agreement
    cross join settings
    group by agreement.judge_name
)

select
    judges.judge_name,
    coalesce(checked.n_pairs, 0) as n_pairs,
    checked.kappa,
    figures.kappa_ci_low,
    figures.kappa_ci_high,
    figures.kappa_quadratic,
    figures.kappa_binary,
    figures.alpha_ordinal,
    checked.exact_agreement,
    figures.within_one as within_one_agreement,
    figures.binary_agreement,
    checked.mean_bias,
    figures.kendall_tau,
    figures.spearman_rho,
    coalesce(voters.is_validated, (select count(*) from voters where is_validated) > 0) as is_validated,
    judges.judge_name = 'panel' as is_panel,
    figures.reason,
    {{ rankmart.statistics_status('figures.judge_name', 'computed') }} as statistics_status,
    {{ rankmart.as_text('checked.checked_on') }} as checked_on,
    voters.cost_per_1000,
    {{ rankmart.evaluation_columns() }}
from judges
left join voters on judges.judge_name = voters.judge_name
left join checked on judges.judge_name = checked.judge_name
left join figures on judges.judge_name = figures.judge_name
