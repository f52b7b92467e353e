"""The report as one HTML file that needs no network."""

import re
from collections.abc import Sequence
from importlib.resources import files

import jinja2
import yaml
from markupsafe import Markup

from rankmart.common import formatting
from rankmart.common.html import direction_script, embedded, policy_hash
from rankmart.common.settings import DEFINITIONS
from rankmart.common.text import folding_table
from rankmart.report import (
    choice,
    diagnosis,
    figures,
    fusion,
    gate,
    judges,
    next_step,
    online,
    outline,
    trust,
    wording,
)
from rankmart.report.charting import chart_library
from rankmart.report.records import Record
from rankmart.report.summary import Summary, on_metric

_COMMAND = re.compile(r"(`rankmart[a-z_ -]+`|(?<= )--[a-z-]+)")
_STYLES = ("page.css", "figures.css", "queries.css")
# They share one scope, and each may use those before it.
_SCRIPTS = ("dom.js", "charts.js", "detail.js", "address.js", "queries.js", "page.js")


def as_html(
    summary: Summary,
    drilldown: Record | None,
    disagreements: Sequence[Record],
    contributions: Sequence[Record],
) -> str:
    evaluation = summary["evaluation"]
    plotted = [
        row for row in outline.judges(summary) if None not in (row["kappa"], row["kendall_tau"])
    ]
    trend = [row for row in summary["trend"] if row["mean"] is not None]
    if len({row["as_of_date"] for row in trend}) < 2:
        trend = []
    is_calibrated = any(row["code"] == "calibration" for row in summary["cautions"])
    data = {
        "systems": [row["system_name"] for row in summary["systems"]],
        "metrics": summary["metrics"],
        "baseline": evaluation["baseline_name"],
        "primaryMetric": evaluation["primary_metric"],
        "threshold": evaluation["threshold"],
        "poolDepth": evaluation["pool_depth"],
        "aggregate": summary["settings"]["aggregate"]
        or ("calibrated" if is_calibrated else "majority"),
        "answering": [row["system_name"] for row in summary["evals"] if not row["is_ranking"]],
        "judges": plotted,
        "trend": trend,
        "fusions": fusion.searches(summary),
        "fusionGrid": summary["fusion_grid"],
        "drilldown": drilldown,
        "folding": folding_table(),
    }
    scripts = [chart_library(), direction_script() + _assets(_SCRIPTS)]
    return (
        _environment()
        .get_template("report.html")
        .render(
            summary=summary,
            evaluation=evaluation,
            drilldown=drilldown,
            disagreements=disagreements,
            contributions=contributions,
            plotted_judges=plotted,
            trend=trend,
            changed_settings={
                name: value
                for name, value in summary["settings"].items()
                if name not in DEFINITIONS or value != DEFINITIONS[name]["default"]
            },
            styles=Markup(_assets(_STYLES)),
            data=Markup(embedded(data)),
            scripts=[Markup(script) for script in scripts],
            script_hashes=" ".join(map(policy_hash, scripts)),
        )
    )


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rankmart.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        outline=outline,
        choice=choice,
        diagnosis=diagnosis,
        fusion=fusion,
        trust=trust,
        next_step=next_step,
        on_metric=on_metric,
        judges=judges,
        online=online,
        figures=figures,
        wording=wording,
        gate=gate,
    )
    environment.filters.update(
        number=formatting.number,
        p_value=formatting.p_value,
        count=formatting.count,
        percent=formatting.percent,
        interval=formatting.interval,
        dollars=formatting.dollars,
        gain_text=formatting.gain_text,
        split_commands=_COMMAND.split,
        yaml=lambda value: yaml.safe_dump(value, allow_unicode=True),
    )
    return environment


def _assets(names: tuple[str, ...]) -> str:
    folder = files("rankmart.report") / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
