{#- Names that rankmart also uses. Neither side may pick up the other's. -#}
{% macro settings() %}{{ exceptions.raise_compiler_error('the shop macro was called') }}{% endmacro %}
{% macro default__is_nan() %}{{ exceptions.raise_compiler_error('the shop macro was called') }}{% endmacro %}
