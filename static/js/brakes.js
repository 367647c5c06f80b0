// A log's channels and a hoist's wear. mining/brakes/views/common.py describes the data.

const BAND_COLOURS = { fault: "rgba(200, 40, 30, 0.16)", alarm: "rgba(245, 179, 1, 0.25)" };
const LETTER_PIXELS = 3.5; // half a letter's width
const DAY = 86_400_000;

function limitLines(limits) {
  return {
    silent: true,
    symbol: "none",
    lineStyle: { color: "#a82219", type: "dashed", width: 1.5 },
    label: { position: "insideStartTop", color: "#a82219", formatter: (line) => line.name },
    data: limits.map((limit) => ({ name: limit.name, yAxis: limit.value })),
  };
}

// An axis does not grow for a marked line, so the limits are also a series that is never drawn.
function limitSeries(limits, x, more = {}) {
  const data = limits.map((limit) => [x, limit.value]);
  return { type: "scatter", symbolSize: 0, silent: true, data, markLine: limitLines(limits), ...more };
}

function bandAreas(bands, bucketPixels) {
  let free = -Infinity; // where the last name ends
  const hasRoom = (band) => {
    const [middle, half] = [((band.first + band.last) / 2) * bucketPixels, band.name.length * LETTER_PIXELS];
    if (middle - half < free) return false;
    free = middle + half;
    return true;
  };
  return {
    silent: true,
    label: { fontSize: 10, color: "#14243a", formatter: (area) => area.name },
    data: [...bands].sort((one, other) => one.first - other.first).map((band) => [
      {
        xAxis: band.first - 0.5,
        name: band.name,
        label: { show: hasRoom(band) },
        itemStyle: { color: BAND_COLOURS[band.status] },
      },
      { xAxis: band.last + 0.5 },
    ]),
  };
}

function drawChannel(element, log, channel) {
  const buckets = log.labels.length;
  const lines = channel.series.map(({ name, buckets: extremes }) => ({
    type: "line",
    name,
    symbol: "circle",
    symbolSize: extremes.filter(Boolean).length < 100 ? 6 : 2,
    showAllSymbol: true,
    lineStyle: { width: 1 },
    data: extremes.flatMap((pair, index) => (pair ?? [null]).map((value) => [index, value])),
  }));
  const chart = drawChart(element, {
    grid: { left: 20, right: 16, top: 28, bottom: lines.length > 1 ? 40 : 8, containLabel: true },
    legend: { show: lines.length > 1, type: "scroll", bottom: 0, itemWidth: 14, data: lines.map((line) => line.name) },
    tooltip: { formatter: (point) => `${point.seriesName}\n${log.labels[point.value[0]]}\n${point.value[1]}` },
    toolbox: { show: false },
    brush: { xAxisIndex: 0 },
    xAxis: {
      type: "value",
      min: -0.5,
      max: buckets - 0.5,
      minInterval: 1,
      splitNumber: 4,
      splitLine: { show: false },
      axisLine: { onZero: false },
      axisLabel: { hideOverlap: true, formatter: (index) => log.labels[index]?.replace(" ", "\n") ?? "" },
    },
    yAxis: { type: "value", scale: true, axisLine: { show: false }, axisTick: { show: false } },
    series: [...lines, limitSeries(channel.limits, 0, { markArea: bandAreas(log.bands, (element.clientWidth - 60) / buckets) })],
  });
  // On a touch screen a drag must still scroll the page; the form above the charts zooms there.
  if (!matchMedia("(pointer: fine)").matches) return;
  chart.dispatchAction({ type: "takeGlobalCursor", key: "brush", brushOption: { brushType: "lineX" } });
  chart.on("brushEnd", ({ areas: [area] }) => {
    if (!area) return;
    const [from, to] = area.coordRange.map((x) => Math.min(Math.max(Math.round(x), 0), buckets - 1));
    const query = new URLSearchParams({ first: log.starts[from], last: log.starts[to + 1] - 1 });
    query.set("channel", new URLSearchParams(location.search).get("channel") ?? "");
    location.assign(`${log.url}?${query}`);
  });
}

function drawWear(element, { shoes, limit }) {
  const measured = shoes.filter((shoe) => shoe.points.length);
  if (!measured.length) return element.remove();
  const days = measured.flatMap((shoe) => [shoe.points[0][0], shoe.points.at(-1)[0]]);
  const [first, last] = [Math.min(...days), Math.max(...days)];
  const timed = (points) => points.map(([day, value]) => [day * DAY, value ?? limit.value]);
  const series = measured.flatMap(({ name, points, line }, index) => {
    const shared = { type: "line", name, showSymbol: points.length < 20, color: PALETTE[index % PALETTE.length] };
    const projected = { ...shared, showSymbol: false, lineStyle: { type: "dotted" }, data: timed(line ?? []) };
    return [{ ...shared, lineStyle: { width: 1.2 }, data: timed(points) }, projected];
  });
  const soonest = Math.min(...measured.map((shoe) => shoe.line?.[1][0] ?? Infinity));
  const end = Number.isFinite(soonest) ? Math.min(soonest + (soonest - first) / 4, last + 4 * (last - first)) : last;
  drawChart(element, {
    grid: { left: 8, right: 24, top: 28, bottom: 40, containLabel: true },
    legend: { type: "scroll", bottom: 0, itemWidth: 14, data: measured.map((shoe) => shoe.name) },
    xAxis: { type: "time", max: end * DAY, axisLabel: { formatter: "{yyyy}-{MM}-{dd}", hideOverlap: true } },
    yAxis: { type: "value", scale: true },
    series: [...series, limitSeries(limit.value === null ? [] : [limit], first * DAY)],
  });
}

const log = pageData("channel-charts");
for (const element of document.querySelectorAll("[data-channel-chart]")) {
  drawChannel(element, log, log.charts[element.dataset.channelChart]);
}
const wear = document.getElementById("wear-drawing");
if (wear) drawWear(wear, pageData("wear-chart"));
