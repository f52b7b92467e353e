{#- Aggregates over the columns judge_grade and gold_grade, which are whole numbers from 0 to 3. -#}
{% macro agreement_columns() %}
    {%- set agreed = rankmart.share(rankmart.count_where('judge_grade = gold_grade'), 'count(*)') %}
    {%- set by_chance = [] %}
    {%- for grade in range(4) %}
        {%- do by_chance.append(rankmart.share(rankmart.count_where('judge_grade = ' ~ grade), 'count(*)')
            ~ ' * ' ~ rankmart.share(rankmart.count_where('gold_grade = ' ~ grade), 'count(*)')) %}
    {%- endfor %}
    count(*) as n_pairs,
    {{ agreed }} as exact_agreement,
    1 - (1 - {{ agreed }}) / nullif(1 - ({{ by_chance | join(' + ') }}), 0) as kappa,
    {{ rankmart.share('sum(judge_grade - gold_grade)', 'count(*)') }} as mean_bias
{%- endmacro %}
