// Processor time by tier, a lane for each kind of event, and the heap, along the time of the run.

const timeline = (() => {
  const LEFT = 96, LOAD_HEIGHT = 84, LANE_HEIGHT = 20, HEAP_HEIGHT = 44, AXIS_HEIGHT = 20, GAP = 6;
  const BAR_WIDTH = 6, SAMPLES_IN_BAR = 4, LABEL_SPACING = 110, REACH = 4, LINES_IN_TIP = 8;
  const MB = 1 << 20, LEAST_LOAD = 0.1;
  const LANES = [
    { title: "stitched", kinds: ["stubs"], paint: "stubs" },
    { title: "from the cache", kinds: ["cached"], paint: "native" },
    { title: "compiled", kinds: ["compiled"], paint: "compiled" },
    { title: "deoptimised", kinds: ["deopt"], paint: "deopt" },
    { title: "other events", kinds: ["refused"], paint: "vm", isOptional: true },
  ].map((lane) => ({ ...lane, events: events.filter(({ kind }) => lane.kinds.includes(kind)) }))
    .filter((lane) => lane.events.length || !lane.isOptional);
  const pauses = data.collections.map(([time, end, isFull, before, after]) => (
    { time, end, isFull, before, after }));
  const laneTop = (index) => LOAD_HEIGHT + GAP + index * LANE_HEIGHT;
  const PAUSES_TOP = laneTop(LANES.length), HEAP_TOP = PAUSES_TOP + LANE_HEIGHT + GAP;
  const BOTTOM = pauses.length ? HEAP_TOP + HEAP_HEIGHT : HEAP_TOP - GAP;

  const svg = byId("timeline");
  const width = () => svg.clientWidth - LEFT;
  let scale = 1, bars = [], dragStart = null;
  const xOf = (time) => LEFT + time * scale;

  function shape(tag, attributes, text = "") {
    const made = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    return svg.appendChild(made);
  }

  const box = (x, y, w, h) => `M${x} ${y}h${w}v${h}h${-w}z`;
  const fill = (paint, boxes, more) => shape("path", { d: boxes.join(""), fill: colour(paint), ...more });
  const label = (y, text) => shape("text", { x: LEFT - 8, y: y + 14, "text-anchor": "end" }, text);

  /** A sample's time is spread over the bars that it covers. */
  function loadByBar(barCount) {
    const span = data.duration / barCount;
    const made = Array.from({ length: barCount }, () => ({}));
    for (const { time, weight, node } of samples.filter(isOnChosenThread)) {
      const start = Math.max(0, time - weight);
      for (let i = Math.floor(start / span); i < barCount && i * span < time; i++) {
        const overlap = Math.min(time, (i + 1) * span) - Math.max(start, i * span);
        add(made[i], tierOf(node), overlap / span);
      }
    }
    return made;
  }

  function drawLoad() {
    bars = loadByBar(Math.ceil(Math.min(width() / BAR_WIDTH, samples.length / SAMPLES_IN_BAR)));
    const most = Math.max(LEAST_LOAD, ...bars.map((bar) => sum(Object.values(bar))));
    const step = width() / bars.length, tops = bars.map(() => LOAD_HEIGHT);
    for (const tier of Object.keys(TIERS)) {
      fill(tier, bars.map((bar, i) => {
        const height = (bar[tier] ?? 0) / most * LOAD_HEIGHT;
        return box(LEFT + i * step, tops[i] -= height, step, height);
      }), { "shape-rendering": "crispEdges" });
    }
    label(-4, `${most.toFixed(1)} cores`);
    label(LOAD_HEIGHT - LANE_HEIGHT, "time by tier");
  }

  function drawLane(top, title, paint, marks) {
    label(top, title);
    shape("line", { class: "rule", x1: LEFT, x2: LEFT + width(), y1: top, y2: top });
    fill(paint, marks.map(({ time, end = time }) => (
      box(xOf(time), top + 3, Math.max(1.5, (end - time) * scale), LANE_HEIGHT - 6))), { "data-lane": title });
  }

  function drawHeap() {
    const most = pauses.reduce((largest, { before }) => Math.max(largest, before), 1);
    const y = (bytes) => BOTTOM - bytes / most * HEAP_HEIGHT;
    const points = pauses.map((p) => `L${xOf(p.time)} ${y(p.before)}L${xOf(p.end)} ${y(p.after)}`);
    fill("collector", [`M${LEFT} ${BOTTOM}`, ...points, `V${BOTTOM}z`], { opacity: 0.5 });
    label(HEAP_TOP - 4, `${Math.ceil(most / MB)} MB`);
    label(BOTTOM - LANE_HEIGHT, "heap in use");
  }

  function drawAxis() {
    const least = LABEL_SPACING / scale, power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= least);
    for (let time = 0; xOf(time) < LEFT + width() - LABEL_SPACING / 2; time += step) {
      shape("line", { class: "rule", x1: xOf(time), x2: xOf(time), y1: 0, y2: BOTTOM + AXIS_HEIGHT });
      shape("text", { x: xOf(time) + 4, y: BOTTOM + 15 }, `${count(time)} ms`);
    }
  }

  function veil(range) {
    svg.querySelector(".unchosen")?.remove();
    if (!range) return;
    const [start, end] = range.map(xOf);
    const sides = box(LEFT, 0, start - LEFT, BOTTOM) + box(end, 0, LEFT + width() - end, BOTTOM);
    shape("path", { class: "unchosen", d: sides });
  }

  function draw() {
    svg.replaceChildren();
    svg.setAttribute("height", BOTTOM + AXIS_HEIGHT);
    scale = Math.max(1, width()) / (data.duration || 1);
    drawAxis();
    drawLoad();
    LANES.forEach((lane, i) => drawLane(laneTop(i), lane.title, lane.paint, lane.events));
    drawLane(PAUSES_TOP, "collections", "collector", pauses);
    if (pauses.length) drawHeap();
    veil(chosen.range);
  }

  const describePause = ({ time, end, isFull, before, after }) => (
    `${isFull ? "full" : "young"}, ${millis(end - time)}: `
    + `${Math.round(before / MB)} MB \u2192 ${Math.round(after / MB)} MB`);

  function linesAt(time, y) {
    const isNear = (mark) => mark.time - REACH / scale < time && time < (mark.end ?? mark.time) + REACH / scale;
    if (y < laneTop(0)) {
      return [describeTiers(bars[Math.floor(time / data.duration * bars.length)] ?? {})];
    }
    if (y >= PAUSES_TOP) return pauses.filter(isNear).map(describePause);
    return LANES[Math.floor((y - laneTop(0)) / LANE_HEIGHT)].events.filter(isNear)
      .map((event) => `${splitName(event.method)[1]}: ${describeEvent(event)}`);
  }

  function timeAt(pointer) {
    const time = (pointer.clientX - svg.getBoundingClientRect().left - LEFT) / scale;
    return Math.min(Math.max(time, 0), data.duration);
  }

  function dragged(pointer) {
    const range = [dragStart, timeAt(pointer)].sort((a, b) => a - b);
    return (range[1] - range[0]) * scale > REACH ? range : null;
  }

  svg.onpointerdown = (pointer) => { dragStart = timeAt(pointer); };
  svg.onpointerleave = (pointer) => showTip(pointer, []);
  svg.onpointermove = (pointer) => {
    const lines = linesAt(timeAt(pointer), pointer.clientY - svg.getBoundingClientRect().top);
    const rest = lines.splice(LINES_IN_TIP);
    showTip(pointer, [millis(timeAt(pointer)), ...lines, rest.length ? `and ${rest.length} more` : ""]);
    if (dragStart !== null) veil(dragged(pointer));
  };
  addEventListener("pointerup", (pointer) => {
    if (dragStart !== null) choose({ range: dragged(pointer) });
    dragStart = null;
  });
  return { draw };
})();
