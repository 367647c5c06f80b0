// A run's network, scatter plot and heat map. Pointing at a rule or item in one lights it up in the others.

const drawing = pageData("rule-drawing");
const GREY = "#8794a6";
// ECharts rounds level and upright lines to whole units, so the network cannot be drawn on a circle of radius 1.
const RADIUS = 1000;
// Each takes a test of rules, and lights up those that pass.
const lighters = [];

const itemsOf = (rule) => [...rule.left, rule.right];
const lightUp = (test) => lighters.forEach((light) => light(test));
const shortened = (name) => (name.length > 36 ? `${name.slice(0, 35)}…` : name);

// Text on a canvas does not wrap by itself. A Chinese character is twice as wide as a letter.
function wrapped(text) {
  return text.match(/[\u4e00-\u9fff]/.test(text) ? /.{1,22}(?![\d%，。）])/gu : /.{1,44}(\s|$)|.{44}/gu).join("\n");
}

function link(chart, targets) {
  chart.on("mouseover", ({ data }) =>
    lightUp((rule) => (data.rule ? rule.number === data.rule.number : itemsOf(rule).includes(data.item))),
  );
  chart.on("mouseout", () => lightUp(() => false));
  chart.on("click", ({ data }) => {
    const address = new URL(location);
    address.searchParams.set("item", data.item);
    location.assign(data.rule ? `${drawing.address}${data.rule.number}/` : address);
  });
  lighters.push((test) => {
    chart.dispatchAction({ type: "downplay" });
    for (const { rules, ...target } of targets) {
      const dataIndex = rules.flatMap((rule, index) => (rule && test(rule) ? [index] : []));
      if (dataIndex.length) chart.dispatchAction({ type: "highlight", ...target, dataIndex });
    }
  });
}

const tooltip = { formatter: ({ data }) => wrapped(data.rule ? data.rule.text : drawing.names[data.item]) };

// Items stand on a circle. A rule with several on its "if" side is a dot between them, where their lines meet.
function drawNetwork(element) {
  const items = [...new Set(drawing.network.flatMap(itemsOf))];
  const nodes = items.map((item, index) => {
    const angle = (2 * Math.PI * index) / items.length;
    const [x, y] = [RADIUS * Math.sin(angle), -RADIUS * Math.cos(angle)];
    const label = { show: true, position: y < 1 ? "top" : "bottom", width: 110, overflow: "break" };
    return { id: item, item, name: shortened(drawing.names[item]), x, y, symbolSize: 20, label };
  });
  const links = [];
  for (const rule of drawing.network) {
    const lineStyle = { type: rule.trusted ? "solid" : "dashed", width: rule.left.length > 1 ? 1 : 2.5 };
    let source = rule.left[0];
    if (rule.left.length > 1) {
      const around = itemsOf(rule).map((item) => nodes[items.indexOf(item)]);
      // Drawn towards the "if" side, so that rules with the same items stand apart.
      const pulls = [...around, ...around.slice(0, -1)];
      const [x, y] = ["x", "y"].map((axis) => pulls.reduce((sum, node) => sum + node[axis], 0) / pulls.length);
      source = `rule ${rule.number}`;
      nodes.push({ id: source, rule, x: x * 0.9, y: y * 0.9, symbolSize: 8, itemStyle: { color: GREY } });
      links.push(...rule.left.map((item) => ({ source: item, target: source, rule, lineStyle, symbol: "none" })));
    }
    links.push({ source, target: rule.right, rule, lineStyle: { ...lineStyle, curveness: 0.15 } });
  }
  // Unseen corners keep the circle round however few items there are.
  nodes.push(...[-RADIUS, RADIUS].map((corner) => ({ id: `corner ${corner}`, x: corner, y: corner, symbolSize: 0 })));
  const series = {
    type: "graph",
    data: nodes,
    links,
    left: 60,
    right: 60,
    top: 45,
    bottom: 45,
    preserveAspect: true,
    edgeSymbol: ["none", "arrow"],
    edgeSymbolSize: 11,
    label: { color: "#14243a", textBorderColor: "#fff", textBorderWidth: 3 },
    lineStyle: { color: GREY, opacity: 0.9 },
    emphasis: { lineStyle: { color: PALETTE[3], width: 4 }, label: { show: false } },
  };
  const chart = drawChart(element, { tooltip, series: [series] });
  link(chart, [{ seriesIndex: 0, dataType: "edge", rules: links.map((edge) => edge.rule) }]);
}

function drawScatter(element) {
  const words = element.dataset;
  const axis = (name, nameGap) => ({
    name,
    nameGap,
    nameLocation: "middle",
    scale: true,
    axisLabel: { formatter: "{value}%" },
  });
  const kinds = [
    { name: words.others, trusted: false, symbol: "emptyCircle", symbolSize: 7, color: GREY },
    { name: words.trusted, trusted: true, symbol: "diamond", symbolSize: 14, color: PALETTE[0] },
  ].map((kind) => ({ ...kind, rules: drawing.points.filter((rule) => rule.trusted === kind.trusted) }));
  const chart = drawChart(element, {
    tooltip,
    legend: { top: 0 },
    grid: { left: 64, right: 20, top: 36, bottom: 48 },
    xAxis: axis(words.support, 28),
    yAxis: { ...axis(words.confidence, 46), max: 100 },
    series: kinds.map(({ rules, trusted, ...style }) => ({
      ...style,
      type: "scatter",
      data: rules.map((rule) => ({ value: [rule.support, rule.confidence], rule })),
      emphasis: { scale: 1.8, itemStyle: { color: PALETTE[3], borderColor: PALETTE[3] } },
    })),
  });
  link(chart, kinds.map(({ rules }, seriesIndex) => ({ seriesIndex, rules })));
}

function linkHeatMap(cells) {
  const hasPair = ({ dataset }) => (rule) => rule.right === dataset.right && rule.left.includes(dataset.left);
  for (const cell of cells) {
    for (const event of ["mouseenter", "focusin"]) cell.addEventListener(event, () => lightUp(hasPair(cell)));
    for (const event of ["mouseleave", "focusout"]) cell.addEventListener(event, () => lightUp(() => false));
  }
  lighters.push((test) => {
    const lit = drawing.points.filter(test);
    for (const cell of cells) cell.classList.toggle("linked", lit.some(hasPair(cell)));
  });
}

document.querySelectorAll("#rule-network").forEach(drawNetwork);
document.querySelectorAll("#rule-scatter").forEach(drawScatter);
linkHeatMap(document.querySelectorAll(".rule-heat [data-left]"));
