{#- The two-sided p-value of a normal score, to about 1e-7 of its size: erfc(x) = t exp(-x^2 + a polynomial in t). -#}
{% macro normal_p_value(z) %}
    {% set coefficients = [
        '-1.26551223', '1.00002368', '0.37409196', '0.09678418', '-0.18628806',
        '0.27886807', '-1.13520398', '1.48851587', '-0.82215223', '0.17087277',
    ] %}
    {% set divisor = '(1 + abs(' ~ z ~ ') / sqrt(8e0))' %}
    {% set polynomial = coefficients | join('e0 + (') ~ 'e0' ~ (') / ' ~ divisor) * (coefficients | length - 1) %}
    {{ return('case when abs(' ~ z ~ ') > 30 then 0 when ' ~ z ~ ' = 0 then 1 else exp(' ~ polynomial ~ ' - ' ~ z ~ ' * ' ~ z ~ ' / 2) / ' ~ divisor ~ ' end') }}
{% endmacro %}


{% macro normal_margin(standard_error) %}
    {{ return('1.959963984540054e0 * ' ~ standard_error) }}
{% endmacro %}


{#- The normal score with this two-sided p-value, to 0.0005 (Abramowitz and Stegun 26.2.23). -#}
{% macro normal_quantile(p_value) %}
    {% set u = 'sqrt(-2 * ln(greatest(' ~ p_value ~ ' / 2, 1e-15)))' %}
    {{ return('(u - (2.515517e0 + u * (0.802853e0 + u * 0.010328e0)) / (1 + u * (1.432788e0 + u * (0.189269e0 + u * 0.001308e0))))' | replace('u', u)) }}
{% endmacro %}
