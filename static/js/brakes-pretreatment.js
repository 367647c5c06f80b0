// The charts of a pretreatment, each redrawn by the menus beside it.

const report = pageData("pretreatment");
const names = report.channels.map((channel) => channel.name);
const GRID = { left: 8, right: 24, top: 24, bottom: 8, containLabel: true };
const VALUES = { type: "value", scale: true, axisLine: { onZero: false } };
const byId = (id) => document.getElementById(id);
const short = (value) => String(Number(value.toPrecision(4)));

// Draws `optionFor(...the menus' positions)` now and whenever one of the menus changes.
function follow(id, menus, optionFor) {
  const draw = () => {
    echarts.getInstanceByDom(byId(id))?.clear();
    drawChart(byId(id), optionFor(...menus.map((menu) => byId(menu).selectedIndex)));
  };
  for (const menu of menus) byId(menu).addEventListener("change", draw);
  draw();
}

function groupMeans(factor, channel) {
  const groups = report.channels[channel].groups[factor];
  const present = groups.map((group, index) => ({ ...group, index })).filter((group) => group.size);
  const intervals = present.map(({ index, mean, margin }) => ({
    type: "line",
    symbol: "rect",
    symbolSize: [12, 2],
    color: PALETTE[0],
    data: [mean - margin, mean + margin].map((value) => [index, value]),
    silent: true,
  }));
  const means = present.map(({ index, mean }) => [index, Number(short(mean))]);
  return {
    grid: GRID,
    xAxis: { type: "category", data: report.factors[factor].groups, axisLine: { onZero: false } },
    yAxis: VALUES,
    series: [...intervals, { type: "scatter", color: PALETTE[0], data: means, label: { show: true, position: "right" } }],
  };
}

function regression(x, y) {
  const [size, r, slope, intercept] = ["size", "r", "slope", "intercept"].map((name) => report.lines[name][x][y]);
  const points = report.sample[x].map((value, row) => [value, report.sample[y][row]]).filter((pair) => !pair.includes(null));
  const across = points.map(([value]) => value);
  const ends = r === null || !points.length ? [] : [Math.min(...across), Math.max(...across)];
  byId("equation").textContent =
    r === null
      ? report.words.unrelated
      : `y = ${short(slope)} x ${intercept < 0 ? "−" : "+"} ${short(Math.abs(intercept))} · r = ${r.toFixed(3)} · ` +
        `R² = ${(r * r).toFixed(3)} · n = ${size.toLocaleString("en")}`;
  return {
    grid: GRID,
    xAxis: VALUES,
    yAxis: VALUES,
    series: [
      { type: "scatter", symbolSize: 5, data: points },
      { type: "line", showSymbol: false, data: ends.map((value) => [value, intercept + slope * value]) },
    ],
  };
}

function histogram(index) {
  const { edges = [], heights = [], cuts = [] } = report.features[index];
  return {
    grid: GRID,
    xAxis: { ...VALUES, min: edges[0], max: edges.at(-1), axisLabel: { formatter: short, hideOverlap: true } },
    yAxis: { type: "value", axisLine: { onZero: false } },
    series: {
      type: "line",
      step: "end",
      showSymbol: false,
      areaStyle: { opacity: 0.35 },
      data: edges.map((edge, bin) => [edge, heights[bin] ?? heights.at(-1)]),
      markLine: {
        silent: true,
        symbol: "none",
        precision: 9,
        lineStyle: { color: "#14243a" },
        data: cuts.map((cut) => ({ xAxis: cut })),
      },
    },
  };
}

const cells = report.lines.r.flatMap((row, x) => row.map((r, y) => [x, y, r])).filter((cell) => cell[2] !== null);

function choosePair([x, y]) {
  [byId("across").selectedIndex, byId("up").selectedIndex] = [x, y];
  byId("up").dispatchEvent(new Event("change"));
}

function drawCorrelations() {
  const axis = { type: "category", data: names, axisLabel: { width: 110, overflow: "truncate", fontSize: 10 } };
  drawChart(byId("correlations"), {
    grid: { ...GRID, top: 44 },
    tooltip: { formatter: ({ value: [x, y, r] }) => `${names[x]}\n${names[y]}\nr = ${r.toFixed(3)}` },
    visualMap: {
      min: -1,
      max: 1,
      text: ["r = 1", "r = −1"],
      orient: "horizontal",
      left: "center",
      top: 0,
      inRange: { color: ["#d55e00", "#ffffff", "#1d5aa8"] },
    },
    xAxis: { ...axis, axisLabel: { ...axis.axisLabel, rotate: 60 } },
    yAxis: { ...axis, inverse: true },
    series: { type: "heatmap", data: cells, progressive: 0 },
  }).on("click", ({ value }) => choosePair(value));
}

function showFactor() {
  for (const table of document.querySelectorAll("[data-factor]")) {
    table.hidden = table.dataset.factor !== byId("factor").value;
    if (!table.hidden) byId("compared").value = table.querySelector("[data-channel]")?.dataset.channel ?? 0;
  }
}

if (report.factors.length) {
  byId("factor").addEventListener("change", showFactor);
  showFactor();
  follow("group-means", ["factor", "compared"], groupMeans);
}
drawCorrelations();
follow("regression", ["across", "up"], regression);
const pairs = cells.filter(([x, y]) => x < y);
if (pairs.length) choosePair(pairs.reduce((best, cell) => (Math.abs(cell[2]) > Math.abs(best[2]) ? cell : best)));
follow("histogram", ["discretised"], histogram);
