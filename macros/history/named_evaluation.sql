{#- Selects the evaluation that a name means: previous, a number, a branch, or the start of a commit
    or an id. It reads these CTEs:
      evaluations  and kept_inputs, the history of one suite
      later        one row with evaluation_id, as_of_date and has_statistics: the evaluation to look back from
      later_runs   its runs, as input_name and fingerprint
    `candidates` are the evaluations to choose from, and those for which `last_resort` holds come last. -#}
{% macro named_evaluation(name, candidates='evaluations', last_resort=none, is_deferred=false) %}
    {#- For a commit or a branch, an evaluation with uncommitted changes may well be of the very change that is under test. #}
    {%- set comes_last = last_resort if name == 'previous' else 'git_dirty' %}
    select * from (
        select
            {{ candidates }}.*,
            row_number() over (
                order by {{ 'case when ' ~ comes_last ~ ' then 1 else 0 end,' if comes_last }}
                {{ 'as_of_date desc,' if name == 'previous' }} evaluation_number desc
            ) as preference
        from {{ candidates }}
        where evaluation_id not in (select evaluation_id from later) and {{ rankmart.is_evaluation(name, is_deferred) }}
    ) as named
    where preference = 1
{% endmacro %}


{% macro is_evaluation(name, is_deferred=false) %}
    {%- set all_runs = rankmart.fingerprint(['input_name', 'fingerprint']) %}
    {%- if name == 'previous' %}
        not is_imported
        and as_of_date <= (select as_of_date from later)
        and evaluation_number < (select coalesce(max(evaluation_number), 2147483647) from later)
        {#- The later evaluation only completes a bare dbt build of the very same runs, unless that was production's. #}
        and (
            has_statistics
            or {{ rankmart.literal(is_deferred) }}
            or not (select has_statistics from later)
            or evaluation_id not in (
                select evaluation_id
                from (select evaluation_id, {{ all_runs }} as runs from kept_inputs where input_kind = 'runs' group by evaluation_id) as kept_runs
                where runs = (select {{ all_runs }} from later_runs)
            )
        )
    {%- elif name == 'last' %}
        evaluation_number = (select max(evaluation_number) from evaluations where not is_imported)
    {%- elif modules.re.fullmatch('[0-9]{1,6}', name) %}
        evaluation_number = {{ name }}
    {%- elif modules.re.fullmatch('[0-9a-f-]{7,}', name | lower) %}
        (git_commit like '{{ name | lower }}%' or evaluation_id like '{{ name | lower }}%')
    {%- else %}
        git_branch = {{ rankmart.literal(name) }}
    {%- endif %}
{% endmacro %}


{#- The same as a query of its own, for `rankmart compare`. There previous is the one before the last. -#}
{% macro find_evaluation(name, suite) %}
    with evaluations as (select * from ({{ rankmart.kept_rows('rankmart__evaluations') }}) as kept where suite = {{ rankmart.literal(suite) }}),
    kept_inputs as ({{ rankmart.kept_rows('rankmart__history_inputs') }}),
    later as (select * from evaluations where {{ rankmart.is_evaluation('last') }} and {{ rankmart.literal(name == 'previous') }}),
    later_runs as (select * from kept_inputs where input_kind = 'runs' and evaluation_id in (select evaluation_id from later))
    {{ rankmart.named_evaluation(name) }}
{% endmacro %}
