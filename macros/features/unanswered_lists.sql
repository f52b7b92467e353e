{#- Selects the empty lists of queries that have no label. Judges label only what some system
    returns, so beside them such a query drops out of the means for the very reason that it went badly. -#}
{% macro unanswered_lists(lists, labels) %}
    select listed.system_name, listed.query_id
    from {{ lists }} as listed
    left join (select distinct query_id from {{ labels }}) as with_label on listed.query_id = with_label.query_id
    where
        listed.n_results = 0
        and with_label.query_id is null
        and (select count(*) from {{ labels }} where label_source = 'judge') > 0
{% endmacro %}
