"""The layout of --help: commands by job, and the flags that most people need first."""

from collections.abc import Mapping

import click

# A flag that is not listed here is shown first.
_FLAG_SECTIONS = {
    "More inputs": "judgments pairs clicks click-events audit column encoding numeric-ids grade-map"
    " grade-map-for fractional-grades fresh",
    "Scoring": "preset gain threshold nothing-relevant depth pool-depth",
    "Queries and segments": "stratify segment latin-language weight sample sample-by sample-min"
    " sample-weight shared-queries query-column",
    "Hybrids and diagnosis": "fuse query-value repeats-by",
    "Statistics": "test alpha target-delta holdout seed",
    "Judges": "pairwise-judge calibration-sample aggregate min-votes min-expected-clicks"
    " guidelines click-days clip-grades trust-judges doc-column",
    "Model calls": "max-tokens max-judgments price price-file concurrency timeout retries"
    " max-retry-wait rate-limit-wait ledger ledger-schema",
    "Gate": "min max-relative-drop significant-only min-kappa min-win-rate min-coverage"
    " min-answered min-present require-rules warn-only accept reference",
    "Suites and history": "suite all-suites as-of history-depth query-history-days",
    "Where it works": "db project-dir profiles-dir target vars defer state memory-limit verbose",
}
_SECTION_OF = {
    f"--{flag}": title for title, flags in _FLAG_SECTIONS.items() for flag in flags.split()
}


class ScoringCommand(click.Command):
    """A command that takes every setting."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Main options": []}
        sections |= {title: [] for title in _FLAG_SECTIONS}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                sections[_SECTION_OF.get(parameter.opts[0], "Main options")].append(record)
        write_sections(formatter, sections)


def write_sections(
    formatter: click.HelpFormatter, sections: Mapping[str, list[tuple[str, str]]]
) -> None:
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)
