// Starts the page: the theme, the choice of metric, sortable tables, charts and the drill-down.

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const refreshCharts = () => charts.forEach((chart) => chart.refresh());

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : darkScheme.matches;
  dataset.theme = isDark ? "light" : "dark";
  refreshCharts();
}

function showMetric() {
  for (const part of document.querySelectorAll("[data-metric]")) {
    part.hidden = part.dataset.metric !== byId("metric").value;
  }
}

function makeSortable(table) {
  for (const header of table.tHead.querySelectorAll("[scope=col]")) {
    const isText = header.classList.contains("words");
    const keyOf = (row) => {
      const cell = row.cells[header.cellIndex];
      const text = cell.dataset.value ?? cell.textContent.trim();
      const figure = parseFloat(text.replaceAll(",", ""));
      return isText ? text : Number.isNaN(figure) ? null : figure;
    };
    header.append(element("button", { type: "button" }, [...header.childNodes]));
    header.addEventListener("click", () => {
      const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      markSorted(header, direction);
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(ordering(keyOf, direction)));
    });
  }
}

/** A header can stick to the page only while its frame has no need to scroll sideways. */
function pinHeader(table) {
  const frame = table.parentNode;
  const check = () => frame.classList.toggle("fits", table.offsetWidth <= frame.clientWidth);
  const observer = new ResizeObserver(check);
  [table, frame].forEach((node) => observer.observe(node));
}

function startDrilldown() {
  const list = new QueryList(report.drilldown);
  addEventListener("hashchange", () => list.follow(location.hash));
  addEventListener("click", (event) => {
    // A link to the address that the page already has fires no hashchange.
    if (event.target.closest("a")?.hash === location.hash) list.follow(location.hash);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("search").focus();
  });
  list.follow(location.hash);
}

byId("theme").addEventListener("click", switchTheme);
darkScheme.addEventListener("change", refreshCharts);
byId("metric").addEventListener("change", showMetric);
showMetric();
for (const table of document.querySelectorAll("table.sortable")) {
  makeSortable(table);
  pinHeader(table);
}
if (byId("agreement")) new Chart(byId("agreement"), agreementChart);
if (byId("history")) new Chart(byId("history"), historyChart);
if (report.drilldown) startDrilldown();
