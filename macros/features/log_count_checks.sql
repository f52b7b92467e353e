{#- Refuses a search log whose counts cannot be those of result pages. `logged` and `searches` are its two tables of counts. -#}
{% macro check_log_counts(logged, searches) %}
    {% if not rankmart.has_search_log() %}
        {{ return('') }}
    {% endif %}
    {% set is_shown = 'doc_id is not null and shown_at is not null' %}
    {% set shown_clicks = 'sum(case when ' ~ is_shown ~ ' then clicks else 0 end)' %}
    {% for query, cause, fix in [
        (
            'select count(*) as n_rows from ' ~ logged ~ ' where ' ~ is_shown ~ ' and impressions > 0 having count(*) = 0',
            'The search log shows no result at any position', 'Check its rows, and their dates.',
        ), (
            'select log_name, coalesce(query_id, query_text) as searched_for, doc_id from ' ~ logged ~ ' where n_impossible > 0',
            'The search log has more clicks than impressions, or a negative count',
            'A log that counts clicks needs a column impressions too. Count at most one click for each impression.',
        ), (
            'select log_name, doc_id, shown_at from ' ~ logged ~ ' where not (shown_at between 0 and 1000000 and shown_at = floor(shown_at))',
            'The search log has a position that is not a whole number of 0 or more', 'Give each row the place at which it was shown, and not an average.',
        ), (
            'select log_name, coalesce(query_id, query_text) as searched_for from ' ~ logged
            ~ ' where doc_id is not null and log_name in (select log_name from ' ~ logged ~ ' where shown_at = 0 and doc_id is not null)'
            ~ ' group by log_name, system_name, query_id, query_text having sum(case shown_at when 0 then impressions when 1 then -impressions end) < 0',
            'Positions start at 0 in only some of the search log, and at 1 in the rest', 'Count them from 1 in every row.',
        ), (
            'select log_name from ' ~ logged ~ ' where ' ~ is_shown ~ ' group by log_name having sum(clicks) = sum(impressions)',
            'Every result in the search log was clicked, so it seems to hold only the clicks',
            'Export the results that were shown and not clicked too. If they are in another table, give this one as ' ~ rankmart.option('click_events') ~ '.',
        ), (
            'select log_name from ' ~ logged ~ ' group by log_name having sum(clicks + unshown_clicks) > 5 * ' ~ shown_clicks,
            'Hardly any click in the search log is on a result that was shown',
            'Check that clicks and impressions use the same ids of searches and documents. In UBI, the query must name its object_id_field.',
        ), (
            'select log_name from ' ~ logged ~ ' group by log_name having sum(clicks) = 0',
            'No result in the search log was clicked', 'Check the column clicked, or add the clicks with ' ~ rankmart.option('click_events') ~ '.',
        ), (
            'select log_name, count(distinct query_id) as query_ids, count(distinct query_text) as texts from ' ~ logged ~ ' where ' ~ is_shown
            ~ ' and query_id is not null and query_text is not null group by log_name'
            ~ ' having count(distinct query_id) > 1.1 * count(distinct query_text) and sum(impressions) < 1.1 * count(distinct ' ~ rankmart.joined(['query_id', 'shown_at']) ~ ')',
            'The query ids of the search log do not recur although its texts do, so each id seems to name one search',
            'Rename that column to search_id. For a file, add --column search_id=NAME.',
        ), (
            'select log_name from ' ~ searches ~ ' group by log_name having 4 * sum(case when has_repeats then n_searches else 0 end) > sum(n_searches)',
            'Many searches in the search log have several documents at one position',
            'Let the positions continue from page to page, and give each search its own search_id.',
        ),
    ] %}
        {% do rankmart.refuse_rows(query, cause, fix) %}
    {% endfor %}
{% endmacro %}
