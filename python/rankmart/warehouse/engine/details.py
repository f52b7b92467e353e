"""Chooses the models that rankmart's own database computes only when they are read.

These models explain a verdict in detail and are among the largest, so they are published as views.
"""

from collections.abc import Mapping

from rankmart.common.macros import Macros
from rankmart.warehouse.engine.graph import MODELS, Model

_DETAIL_TABLES = (
    "rankmart__result_changes",
    "rankmart__query_contributions",
    "rankmart__missed_documents",
    "rankmart__query_facts",
)
# Other models read these two, so a build also makes drafts of them.
JOINED_TABLES = ("rankmart__results", "rankmart__query_deltas")


def may_be_view(model: Model) -> bool:
    return model.name in _DETAIL_TABLES + JOINED_TABLES or model.feature == "diagnosis"


def view_models(models: dict[str, Model], macros: Macros) -> dict[str, Model]:
    """Returns the models that this build publishes as views."""
    # A diagnosis is built at once if a setting asks for it, or if the summary will show it.
    is_wanted = "diagnosis" in macros.features_for(macros.settings()) or macros.has_one_system()
    return {
        name: model
        for name, model in models.items()
        if may_be_view(model) and not (is_wanted and model.feature == "diagnosis")
    }


def published_tables(views: Mapping[str, Model]) -> set[str]:
    """Returns the models that are published as tables: the public ones and those a view reads."""
    public = {name for name, model in MODELS.items() if model.is_public}
    read_by_views = {parent for view in views.values() for parent in view.parents}
    return (public | read_by_views) - set(views)
