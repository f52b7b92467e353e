{#- The CLI gives our models this materialization when it builds them into throwaway tables.
    Nobody reads those yet, so it skips the swap and the checks that double a small model's time. -#}
{% materialization rankmart_draft, default %}
    {% set table = this.incorporate(type='table') %}
    {% set leftover = load_cached_relation(this) %}
    {% if leftover is not none %}
        {% do adapter.drop_relation(leftover) %}
    {% endif %}
    {% set analyze = rankmart.refresh_planner_statistics(table) %}
    {% call statement('main') %}
        create table {{ table }} as {{ sql }}
        {{ '; ' ~ analyze if analyze }}
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
