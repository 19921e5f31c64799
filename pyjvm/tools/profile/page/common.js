// The data, what is chosen of it, and small helpers. Names reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const NO_CALLER = -1;
const TIERS = {
  loop: "dispatch loop",
  stubs: "stubs",
  compiled: "compiled",
  inlined: "inlined",
  native: "native method",
  vm: "VM",
  collector: "collector",
};
const samples = data.samples.map(([time, weight, thread, node]) => ({ time, weight, thread, node }));
const events = data.events.map(([time, method, kind, tier, osr, text]) => (
  { time, method, kind, tier, osr, text }));
const chosen = { range: null, thread: null, search: "" };

const colour = (tier) => `var(--${tier})`;
const tierOf = (node) => data.nodes[node][2];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const count = (number) => number.toLocaleString("en");
const millis = (time) => `${time < 100 ? time.toFixed(1) : count(Math.round(time))} ms`;
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const add = (weights, key, weight) => { weights[key] = (weights[key] ?? 0) + weight; };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The package with its dot, and the rest of a function's name. */
function splitName(index) {
  const { owner, name } = data.functions[index];
  if (owner === undefined) return ["", name];
  const start = owner.lastIndexOf(".") + 1;
  return [owner.slice(0, start), `${owner.slice(start)}::${name}`];
}

const fullName = (index) => splitName(index).join("");
const isFound = (index) => fullName(index).toLowerCase().includes(chosen.search);
const isOnChosenThread = (sample) => chosen.thread === null || sample.thread === chosen.thread;

/** The chosen samples, as distinct stacks of [function, tier], innermost first. */
function chosenStacks() {
  const [start, end] = chosen.range ?? [0, Infinity];
  const weights = {};
  for (const sample of samples.filter(isOnChosenThread)) {
    if (start <= sample.time && sample.time <= end) add(weights, sample.node, sample.weight);
  }
  return Object.entries(weights).map(([leaf, weight]) => {
    const frames = [];
    for (let node = Number(leaf); node !== NO_CALLER; node = data.nodes[node][0]) {
      frames.push(data.nodes[node].slice(1));
    }
    return { frames, weight };
  });
}

const tiersIn = (weights) => Object.keys(TIERS).filter((tier) => weights[tier]);

/** A background with a band for each tier, as wide as its share. */
function bands(weights) {
  const total = sum(Object.values(weights));
  let done = 0;
  const stops = tiersIn(weights).map((tier) => (
    `${colour(tier)} ${percent(done, total)} ${percent(done += weights[tier], total)}`));
  return `linear-gradient(to right, ${stops.join(", ")})`;
}

function describeTiers(weights) {
  const total = sum(Object.values(weights));
  return tiersIn(weights).map((tier) => `${TIERS[tier]} ${percent(weights[tier], total)}`).join(", ");
}

function describeEvent({ kind, tier, osr, text }) {
  const what = {
    stubs: "stitched",
    compiled: `compiled by ${tier}`,
    cached: `${tier} code from the cache`,
    deopt: "deoptimised",
  }[kind] ?? text;
  return osr < 0 ? what : `${what}, for the loop at ${osr}`;
}

/** Shows lines beside the pointer. No lines hide them. */
function showTip(pointer, lines) {
  const GAP = 14;
  const tip = byId("tip");
  tip.replaceChildren(...lines.map((line) => element("div", {}, line)));
  tip.hidden = lines.length === 0;
  tip.style.left = 0;
  const room = document.documentElement.clientWidth - tip.offsetWidth - GAP;
  const below = pointer.clientY + GAP;
  tip.style.left = `${Math.max(0, Math.min(pointer.clientX + GAP, room))}px`;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : below - 2 * GAP - tip.offsetHeight}px`;
}
