// The charts, as Vega-Lite specifications. Users' text is only ever their data.

// Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ too.
const SERIES_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const MAX_BARS = 400;
const MAX_BARS_WITH_GAPS = 200;
const charts = new Set();

/** A colour of the current theme, resolved, since Vega's scales know no CSS variables. */
function colour(name) {
  const probe = document.body.appendChild(element("i", { style: `color: var(--${name})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function chartTheme() {
  const [muted, line] = [colour("muted"), colour("line")];
  const text = { labelColor: muted, titleColor: muted, labelFontSize: 11, titleFontWeight: 400 };
  return {
    background: null,
    font: getComputedStyle(document.body).fontFamily,
    view: { stroke: null },
    axis: { ...text, gridColor: line, domain: false, ticks: false, labelPadding: 6, tickCount: 5 },
    legend: { ...text, labelFontSize: 12, orient: "top", title: null, symbolOpacity: 1 },
    range: { category: SERIES_COLOURS },
  };
}

/** Draws when it first nears the screen, and again when its width, data or theme changes. */
class Chart {
  #isNear = false;
  #isStale = true;
  #drawing = Promise.resolve();

  constructor(node, specify, onDrawn = () => {}) {
    Object.assign(this, { node, specify, onDrawn, view: null, width: node.clientWidth });
    charts.add(this);
    const onNear = (entries) => {
      this.#isNear = entries.at(-1).isIntersecting;
      this.#schedule();
    };
    new IntersectionObserver(onNear, { rootMargin: "100%" }).observe(node);
    new ResizeObserver(() => node.clientWidth !== this.width && this.refresh()).observe(node);
  }

  refresh() {
    this.#isStale = true;
    this.#schedule();
  }

  #schedule() {
    this.#drawing = this.#drawing.then(() => this.#draw()).catch(reportError);
  }

  async #draw() {
    if (!this.#isNear || !this.#isStale) return;
    this.#isStale = false;
    this.width = this.node.clientWidth;
    const autosize = { type: "fit", contains: "padding" };
    this.view?.finalize();
    // With ast, Vega interprets its expressions: the page's policy allows no eval.
    const { view } = await vegaEmbed(
      this.node,
      { ...this.specify(this.width), width: this.width, autosize, config: chartTheme() },
      { mode: "vega-lite", actions: false, ast: true, defaultStyle: false, renderer: "svg" },
    );
    this.view = view;
    this.onDrawn(view);
  }
}

const quantity = (field, more = {}) => ({ field, type: "quantitative", ...more });
const tooltips = (fields) => Object.entries(fields).map(([title, field]) => ({ title, field }));

function series(field, names, width) {
  const legend = { columns: Math.max(1, Math.floor(width / 140)) };
  const channel = { field, type: "nominal", scale: { domain: names }, legend };
  return { color: channel, shape: channel };
}

/** Evenly spaced rows, with the first and the last: more bars would be slow, and too thin to see. */
function thinned(rows) {
  if (rows.length <= MAX_BARS) return rows;
  const step = (rows.length - 1) / (MAX_BARS - 1);
  return Array.from({ length: MAX_BARS }, (_, at) => rows[Math.round(at * step)]);
}

/** One bar for each row, in the order given. */
function deltaChart(rows, chosen) {
  const gap = rows.length > MAX_BARS_WITH_GAPS ? 0 : 0.1;
  // So that a handful of bars do not stretch across the page.
  const span = Math.max(rows.length, 20);
  const values = rows.map(({ place, text, delta, outcome }, at) => {
    return { place, text, delta, outcome, label: signed(delta), from: at + gap, to: at + 1 - gap };
  });
  const deltas = rows.map((row) => row.delta);
  const domain = deltas.some(Boolean) ? [Math.min(0, ...deltas), Math.max(0, ...deltas)] : [-1, 1];
  const axis = { format: "+.3~f", tickCount: 4, labelExpr: "datum.value ? datum.label : '0'" };
  const tones = { domain: ["w", "t", "l"], range: ["good", "muted", "bad"].map(colour) };
  return {
    height: 140,
    data: { values },
    params: [{ name: "chosen", value: chosen }],
    encoding: {
      x: quantity("from", { axis: null, scale: { domain: [0, span], nice: false } }),
      x2: { field: "to" },
      tooltip: tooltips({ Query: "text", Delta: "label" }),
    },
    layer: [
      {
        // As tall as the chart, so that a tie can be chosen too.
        mark: { type: "rect", aria: false, opacity: gap ? 0.3 : 1 },
        encoding: {
          color: {
            condition: { test: "datum.place === chosen", value: colour("neutral") },
            value: "transparent",
          },
        },
      },
      {
        mark: { type: "rect", aria: false },
        encoding: {
          y: quantity("delta", { title: null, axis, scale: { domain, nice: 4 } }),
          y2: { datum: 0 },
          color: { field: "outcome", scale: tones, legend: null },
        },
      },
    ],
  };
}

function agreementChart(width) {
  const names = report.judges.map((judge) => judge.judge_name);
  const values = report.judges.map((judge) => {
    return { ...judge, k: number(judge.kappa), t: number(judge.kendall_tau) };
  });
  const scale = { zero: false, padding: 16 };
  const title = "Kappa: single labels";
  const isFew = names.length <= SERIES_COLOURS.length;
  const { color, shape } = isFew
    ? series("judge_name", names, width)
    : { color: { value: colour("good") }, shape: { value: "circle" } };
  return {
    height: 300,
    data: { values },
    encoding: {
      y: quantity("kendall_tau", { title: "Tau: order of the systems", scale }),
      tooltip: tooltips({ Judge: "judge_name", Kappa: "k", Tau: "t" }),
    },
    layer: [
      {
        mark: { type: "rule", color: colour("neutral"), strokeWidth: 2 },
        encoding: { x: quantity("kappa_ci_low", { title }), x2: { field: "kappa_ci_high" } },
      },
      {
        mark: { type: "point", filled: true, size: 130, opacity: 1 },
        encoding: { x: quantity("kappa", { title, scale }), color, shape },
      },
    ],
  };
}

/** Of many systems, the baseline and the latest leaders get a colour, and the rest stay grey. */
function historyChart(width) {
  const { metric, higher_is_better } = report.metrics[byId("metric").selectedIndex];
  const rows = report.trend.filter((row) => row.metric === metric);
  const latest = new Map(rows.map((row) => [row.system_name, row.mean]));
  const leaders = [...latest.keys()].sort(ordering((s) => latest.get(s), higher_is_better ? -1 : 1));
  const names = [...new Set([report.baseline, ...leaders])].slice(0, SERIES_COLOURS.length);
  const values = rows.map((row) => {
    return { ...row, time: Date.parse(row.as_of_date), label: number(row.mean), isNamed: names.includes(row.system_name) };
  });
  const { color, shape } = series("system_name", names, width);
  const named = [{ filter: "datum.isNamed" }];
  const dates = [...new Set(rows.map((row) => row.as_of_date))].map((text) => {
    const [year, month, date] = text.split("-").map(Number);
    return { year, month, date, utc: true };
  });
  const axis = { format: "%b %d", labelOverlap: true, values: dates, grid: false };
  return {
    height: 300,
    data: { values },
    encoding: {
      x: { field: "time", type: "temporal", scale: { type: "utc", padding: 16 }, title: "Data date", axis },
      y: quantity("mean", { title: metric, scale: { zero: false, padding: 10 } }),
      detail: { field: "system_name" },
      tooltip: tooltips({ System: "system_name", Mean: "label", Date: "as_of_date" }),
    },
    layer: [
      { mark: { type: "line", color: colour("neutral"), strokeWidth: 1 } },
      { transform: named, mark: "line", encoding: { color } },
      {
        transform: named,
        mark: { type: "point", filled: true, size: 70, opacity: 1 },
        encoding: { color, shape },
      },
    ],
  };
}

/** One curve for each method of a search for the best fusion, over the weight of its first run. */
function fusionChart(systemName, width) {
  const search = report.fusions.find((each) => each.system_name === systemName);
  const sources = search.sources.split("+");
  const values = report.fusionGrid
    .filter((row) => row.system_name === systemName && row.mean != null)
    .map((row) => ({ ...row, curve: row.k == null ? row.method : `rrf, k = ${row.k}`, label: number(row.mean) }));
  const { color, shape } = series("curve", [...new Set(values.map((row) => row.curve))], width);
  // With three runs or more, several variants share a first weight, so no line joins them.
  const lines = sources.length === 2 ? [{ mark: "line", encoding: { color } }] : [];
  return {
    height: 300,
    data: { values },
    encoding: {
      x: quantity("first_weight", { title: `Weight of ${sources[0]}`, scale: { domain: [0, 1] } }),
      y: quantity("mean", { title: search.metric, scale: { zero: false, padding: 14 } }),
      tooltip: tooltips({ Method: "curve", Weights: "weights", Mean: "label" }),
    },
    layer: [
      ...lines,
      { mark: { type: "point", filled: true, size: 40, opacity: 1 }, encoding: { color, shape } },
      { transform: [{ filter: "datum.is_best" }], mark: { type: "point", size: 300, color: colour("muted") } },
    ],
  };
}
