"""Makes dbt compile each Jinja template once in a process, instead of at every command."""

from dbt_common.clients.jinja import MacroFuzzEnvironment

_compile = MacroFuzzEnvironment.compile
_compiled = {}


def _compile_once(environment, source, *arguments, **keywords):
    if arguments or keywords or not isinstance(source, str):
        return _compile(environment, source, *arguments, **keywords)
    key = (type(environment), source)
    if key not in _compiled:
        _compiled[key] = _compile(environment, source)
    return _compiled[key]


def install():
    MacroFuzzEnvironment.compile = _compile_once
