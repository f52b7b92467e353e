{#- 2 for a name that teams give their baseline, 1 for a name with such a word in it, and else 0. -#}
{% macro baseline_likeness(name) %}
    {%- set words = 'baseline|live|control|prod|production|current|existing|incumbent|champion|stable|legacy|old|before|main|master|original' %}
    case
        when {{ rankmart.matches('lower(' ~ name ~ ')', '^(' ~ words ~ '|base|ctrl|default|previous|reference)$') }} then 2
        when {{ rankmart.matches('lower(' ~ name ~ ')', '(^|[^a-z])(' ~ words ~ ')($|[^a-z])') }} then 1
        else 0
    end
{% endmacro %}
