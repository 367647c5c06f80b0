// Every chart is drawn through drawChart, which gives it the site's look and keeps users' text as text.

// Okabe and Ito's colours, which stay distinct for colour-blind readers, led by the site's blue.
const PALETTE = ["#1d5aa8", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#566273", "#b8a900"];

function drawChart(element, option) {
  const chart = echarts.init(element);
  chart.setOption({
    color: PALETTE,
    animation: false,
    textStyle: { fontFamily: getComputedStyle(element).fontFamily },
    ...option,
    // Drawn on the canvas, never parsed as HTML.
    tooltip: { confine: true, ...option.tooltip, renderMode: "richText" },
  });
  new ResizeObserver(() => chart.resize()).observe(element);
  return chart;
}

// The value that a template put on the page with json_script.
function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

// <div class="chart" role="img" aria-label="..." data-chart="ID"> draws the ECharts option in script ID.
for (const element of document.querySelectorAll("[data-chart]")) drawChart(element, pageData(element.dataset.chart));
