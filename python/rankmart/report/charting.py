"""The JavaScript of Vega-Lite, which vl-convert bundles without the network."""

from contextlib import suppress
from importlib.metadata import version

from rankmart.common.cache import cache_dir
from rankmart.common.files import replacing
from rankmart.errors import InputError


def chart_library() -> str:
    """A script that defines `vegaEmbed`. Bundling takes a second or two, so it is kept."""
    folder = cache_dir()
    kept = folder and folder / f"vega-{version('vl-convert-python')}.js"
    if kept:
        with suppress(OSError):
            return kept.read_text(encoding="utf-8")

    import vl_convert

    # The stub requires a snippet, which the function does not: without one it exports the globals.
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    if kept:
        with suppress(InputError), replacing(kept) as draft:
            draft.write_text(bundle, encoding="utf-8")
    return bundle
