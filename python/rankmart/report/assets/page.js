// Starts the page: the theme, the choice of metric, sortable tables, charts and the drill-down.

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const refreshCharts = () => charts.forEach((chart) => chart.refresh());

const theme = {
  isPreference: true,
  switch() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : darkScheme.matches;
    this.read(new URLSearchParams({ theme: isDark ? "light" : "dark" }));
    address.remember({ isSmallStep: true });
  },
  write(parameters) {
    const chosen = document.documentElement.dataset.theme;
    if (chosen) parameters.set("theme", chosen);
  },
  read(parameters) {
    document.documentElement.dataset.theme = parameters.get("theme") ?? "";
    refreshCharts();
  },
};

const trendChart = byId("history") && new Chart(byId("history"), historyChart);

const metricMenu = {
  show() {
    for (const part of document.querySelectorAll("[data-metric]")) {
      part.hidden = part.dataset.metric !== byId("metric").value;
    }
    document.title = document.querySelector("[data-title]:not([hidden])").dataset.title;
    trendChart?.refresh();
  },
  write: (parameters) => parameters.set("metric", byId("metric").value),
  read(parameters) {
    byId("metric").value = parameters.get("metric");
    if (byId("metric").selectedIndex < 0) byId("metric").value = report.primaryMetric;
    this.show();
  },
};

class SortableTable {
  constructor(table, number) {
    Object.assign(this, { table, name: `sort${number}`, order: 0, rows: [...table.tBodies[0].rows] });
    for (const header of table.tHead.querySelectorAll("[scope=col]")) {
      header.append(element("button", { type: "button" }, [...header.childNodes]));
      header.addEventListener("click", () => {
        const column = header.cellIndex + 1;
        this.sort(this.order === column ? -column : column);
        address.remember({ section: table.closest("section").id });
      });
    }
  }

  /** The order is a column's number from 1, and negative for descending. */
  sort(order) {
    const headers = [...this.table.tHead.rows[0].cells];
    const header = headers[Math.abs(order) - 1];
    const keyOf = (row) => {
      const cell = row.cells[header.cellIndex];
      const text = cell.dataset.value ?? cell.textContent.trim();
      const figure = parseFloat(text.replaceAll(",", ""));
      return header.classList.contains("words") ? text : Number.isNaN(figure) ? null : figure;
    };
    this.order = header ? order : 0;
    if (header) markSorted(header, order);
    else headers.forEach((each) => each.removeAttribute("aria-sort"));
    this.table.tBodies[0].append(...(header ? this.rows.toSorted(ordering(keyOf, Math.sign(order))) : this.rows));
  }

  write(parameters) {
    if (this.order) parameters.set(this.name, this.order);
  }

  read(parameters) {
    const order = Number(parameters.get(this.name));
    if (order !== this.order) this.sort(order);
  }
}

/** A header can stick to the page only while its frame has no need to scroll sideways. */
function pinHeader(table) {
  const frame = table.parentNode;
  const check = () => frame.classList.toggle("fits", table.offsetWidth <= frame.clientWidth);
  const observer = new ResizeObserver(check);
  [table, frame].forEach((node) => observer.observe(node));
}

address.parts.push(theme, metricMenu);
byId("theme").addEventListener("click", () => theme.switch());
darkScheme.addEventListener("change", refreshCharts);
byId("metric").addEventListener("change", () => {
  metricMenu.show();
  address.remember();
});
document.querySelectorAll("table.sortable").forEach((table, number) => {
  address.parts.push(new SortableTable(table, number));
  pinHeader(table);
});
if (byId("agreement")) new Chart(byId("agreement"), agreementChart);
for (const node of document.querySelectorAll("[data-fusion]")) {
  new Chart(node, (width) => fusionChart(node.dataset.fusion, width));
}
if (report.drilldown) {
  address.parts.push(new QueryList(report.drilldown));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("search").focus();
  });
}
address.start();
