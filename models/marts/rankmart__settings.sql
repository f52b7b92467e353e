{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}
{%- set systems = ref('rankmart__systems') %}
{%- set gold = ref('int_rankmart__gold') %}
{%- set panel_size = rankmart.check_evaluation(settings, metrics, systems, gold) %}
{#- Clicks give no vote on most pairs, so they do not raise the number of votes that a pair needs. #}
{%- set n_steady_judges = panel_size - rankmart.has_search_log() | int %}
{%- do rankmart.check_ranked_cases() if rankmart.feature_is_on('evals') %}

-- depends_on: {{ ref('rankmart__inputs') }}

with chosen as (
    {{ rankmart.literal_rows(
        {
            'invocation_id': 'string',
            'evaluated_at': 'timestamp',
            'primary_metric': 'string',
            'pool_depth': 'integer',
            'panel_size': 'integer',
            'min_votes': 'integer',
            'alpha': 'double',
            'settings': 'string',
            'request': 'string',
            'suite': 'string',
            'as_of_date': 'date',
        },
        [{
            'invocation_id': rankmart.compared_evaluation() or invocation_id,
            'evaluated_at': rankmart.started_at(),
            'primary_metric': rankmart.primary_metric(metrics).get('metric'),
            'pool_depth': rankmart.pool_depth(settings),
            'panel_size': panel_size,
            'min_votes': settings.min_votes or n_steady_judges // 2 + 1,
            'alpha': settings.alpha,
            'settings': tojson(settings),
            'suite': settings.suite,
            'as_of_date': rankmart.as_of(),
            'request': tojson({
                'is_cli': rankmart.cli_request() | length > 0,
                'given': rankmart.given_settings() | list,
                'unpaid_judges': rankmart.cli_request().get('unpaid_judges', []),
                'weight': rankmart.weight_column(settings, rankmart.population_columns()),
                'as_of': rankmart.as_of(),
                'demo': rankmart.is_demo(),
                'features': rankmart.switched_on_features(),
                'store_format': rankmart.store_format_version(),
                'defers_history': rankmart.defers_history(),
                'database': target.database or none,
                'schema': target.schema,
            }),
        }]
    ) }}
),

{#- A scorer is the primary metric where the baseline has no ranking, or there are no labels to score one with. #}
leading_scorer as (
    select metric from ({{ rankmart.ordered_scorers() }}) as scorers
    where
        place = 1
        and (
            (select count(*) from {{ systems }} where is_baseline and is_ranking) = 0
            or (select count(*) from {{ gold }}) + {{ panel_size }} = 0
        )
),

scale as (
    select
        {{ settings.threshold or rankmart.default_threshold(panel_size > 0) }} as threshold,
        {{ rankmart.max_grade() }} as max_grade,
        cast(ceil(max(exact_grade)) as integer) as top_gold_grade
    from {{ gold }}
)

select
    chosen.invocation_id,
    chosen.evaluated_at,
    (select max(system_name) from {{ systems }} where is_baseline) as baseline_name,
    coalesce((select metric from leading_scorer), chosen.primary_metric) as primary_metric,
    cast(scale.threshold as integer) as threshold,
    cast(scale.max_grade as integer) as max_grade,
    scale.top_gold_grade,
    chosen.pool_depth,
    chosen.panel_size,
    chosen.min_votes,
    chosen.alpha,
    chosen.settings,
    chosen.request,
    chosen.suite,
    coalesce(chosen.as_of_date, {{ rankmart.as_date('chosen.evaluated_at') }}) as as_of_date
from chosen
cross join scale
