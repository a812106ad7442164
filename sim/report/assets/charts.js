// Draws every <figure data-figure> with Plotly, and saves what a <button data-download> holds.
// The dashboard and the report both load this file.
(() => {
  const axis = {
    automargin: true,
    fixedrange: true,
    gridcolor: "var(--grid)",
    linecolor: "var(--border)",
    zerolinecolor: "var(--border)",
    ticklabelstandoff: 6,
    title: { standoff: 10, font: { size: 13 } },
  };
  const template = {
    layout: {
      font: { size: 13, color: "var(--muted)" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 4, r: 12, t: 8, b: 4 },
      xaxis: { ...axis, showgrid: false, showline: true, zeroline: false, tickangle: 0 },
      yaxis: { ...axis, rangemode: "tozero" },
      legend: { orientation: "h", x: 0, yref: "container", y: 1, yanchor: "top", traceorder: "normal" },
      hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--border)", font: { color: "var(--ink)" }, namelength: -1 },
    },
    data: {
      bar: [{ marker: { line: { width: 0 } } }],
      heatmap: [{ colorbar: { thickness: 12, outlinewidth: 0 } }],
    },
  };
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false };
  const dateTicks = [
    { dtickrange: [null, 59999], value: "%H:%M:%S" },
    { dtickrange: [60000, 86399999], value: "%H:%M\n%-d %b" },
    { dtickrange: [86400000, "M1"], value: "%-d %b" },
    { dtickrange: ["M1", null], value: "%b %Y" },
  ];

  // Plotly needs real colours, and only the browser knows whether the page is light or dark.
  function withColours(json, probe) {
    const known = {};
    return JSON.parse(json, (_, value) => {
      if (typeof value !== "string" || !/^var\(--[\w-]+\)$/.test(value)) return value;
      probe.style.color = value;
      return (known[value] ??= getComputedStyle(probe).color);
    });
  }

  function draw(figure) {
    if (!figure.clientWidth) return; // hidden for now: it is drawn when it gets a size
    const canvas = figure.firstElementChild ?? figure.appendChild(document.createElement("div"));
    const { data, layout } = withColours(figure.dataset.figure, canvas);
    layout.template = withColours(JSON.stringify(template), canvas);
    layout.template.layout.font.family = getComputedStyle(figure).fontFamily;
    figure.tabIndex = 0;
    layout.width = figure.clientWidth;
    layout.height = figure.clientHeight; // it grows with the card beside it
    if (layout.xaxis?.type === "date") {
      layout.xaxis.tickformatstops = dateTicks;
      // Times are on one wall clock, which Plotly would otherwise take for the reader's own.
      const onWallClock = (ms) => (typeof ms === "number" ? new Date(ms).toISOString().slice(0, -1) : ms);
      for (const trace of data) trace.x = trace.x?.map(onWallClock);
      for (const shape of layout.shapes ?? []) {
        if (shape.xref !== "paper") [shape.x0, shape.x1] = [shape.x0, shape.x1].map(onWallClock);
      }
      layout.xaxis.range &&= layout.xaxis.range.map(onWallClock);
    }
    Plotly.react(canvas, data, layout, config).then(() => figure.removeAttribute("aria-busy"));
  }

  // One figure a turn, so that the page answers the keyboard while the rest are drawn.
  const drawn = new Map();
  function refresh(isUrgent = false) {
    const scheme = getComputedStyle(document.body).color;
    for (const figure of drawn.keys()) {
      if (figure.isConnected) continue;
      if (figure.firstElementChild) Plotly.purge(figure.firstElementChild);
      sizes.unobserve(figure);
      drawn.delete(figure);
    }
    const figures = document.querySelectorAll("figure[data-figure]");
    for (const figure of figures) figure.style.setProperty("--height", `${figure.dataset.height}px`);
    for (const figure of figures) {
      const state = [scheme, figure.clientWidth, figure.clientHeight, figure.dataset.figure].join();
      if (drawn.get(figure) === state && !isUrgent) continue;
      if (!drawn.has(figure)) sizes.observe(figure);
      drawn.set(figure, state);
      if (figure.clientWidth) figure.setAttribute("aria-busy", "true");
      if (isUrgent) draw(figure);
      else setTimeout(() => drawn.get(figure) === state && draw(figure));
    }
  }
  const sizes = new ResizeObserver(() => setTimeout(() => refresh()));

  // The keyboard's way to what the pointer sees: left and right along a series, up and down between them.
  const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const places = new WeakMap();
  function point(canvas, [down, across]) {
    const series = canvas.data.flatMap((trace, curveNumber) => {
      if (trace.hoverinfo === "skip" || trace.visible === "legendonly") return [];
      if (trace.z) return trace.z.map((cells, yval) => cells.map((_, xval) => ({ xval, yval })));
      return [(trace.x ?? []).map((_, pointNumber) => [{ curveNumber, pointNumber }])];
    }).filter((points) => points.length);
    if (!series.length) return;
    const [row, at] = places.get(canvas) ?? [-down, -across];
    const wrap = (position, list) => (position + list.length) % list.length;
    const nextRow = wrap(row + down, series);
    const next = wrap(at + across, series[nextRow]);
    places.set(canvas, [nextRow, next]);
    Plotly.Fx.hover(canvas, series[nextRow][next]);
  }

  function save(button) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.parse(button.dataset.text)]));
    link.download = button.dataset.download;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  new MutationObserver((changes) => {
    if (changes.some((change) => change.attributeName || !change.target.closest("figure"))) refresh();
  }).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-figure", "data-mantine-color-scheme"],
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => refresh());

  // Paper has its own width and no clicks, and the browser does not wait for a chart.
  let unfolded = [];
  addEventListener("beforeprint", () => {
    document.documentElement.classList.add("on-paper");
    unfolded = [...unfolded, ...document.querySelectorAll("details:not([open])")];
    for (const part of unfolded) part.open = true;
    refresh(true);
  });
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("on-paper");
    for (const part of unfolded.splice(0)) part.open = false;
    refresh();
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-download]");
    if (button) save(button);
  });
  const canvasOf = (event) => event.target.matches?.("figure.plot") && event.target.firstElementChild;
  document.addEventListener("keydown", (event) => {
    if (!canvasOf(event)?.data || !MOVES[event.key] || event.altKey) return;
    event.preventDefault();
    point(canvasOf(event), MOVES[event.key]);
  });
  document.addEventListener("focusout", (event) => canvasOf(event)?.data && Plotly.Fx.unhover(canvasOf(event)));
  refresh();
})();
