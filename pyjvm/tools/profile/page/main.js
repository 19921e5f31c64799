// Ties the controls to the views.

function drawLegend(stacks) {
  const weights = {};
  for (const { frames, weight } of stacks) add(weights, frames[0][1], weight);
  const total = sum(Object.values(weights));
  byId("legend").replaceChildren(...Object.entries(TIERS).map(([tier, title]) => element(
    "span", {}, element("i", { style: `background: ${colour(tier)}` }), `${title} `,
    element("b", {}, percent(weights[tier] ?? 0, total)))));
}

function choose(changes) {
  Object.assign(chosen, changes);
  const stacks = chosenStacks();
  byId("whole-run").hidden = !chosen.range;
  byId("whole-run").textContent = `${chosen.range?.map(millis).join(" to ")} \u00d7`;
  drawLegend(stacks);
  timeline.draw();
  flame.show(stacks);
  methods.show(stacks);
}

function listThreads() {
  const weights = {};
  for (const { thread, weight } of samples) add(weights, thread, weight);
  for (const thread of Object.keys(weights).sort((a, b) => weights[b] - weights[a])) {
    byId("thread").add(new Option(`${data.threads[thread]} (${millis(weights[thread])})`, thread));
  }
}

listThreads();
byId("thread").onchange = ({ target }) => choose({ thread: target.value ? Number(target.value) : null });
byId("search").oninput = ({ target }) => choose({ search: target.value.trim().toLowerCase() });
byId("inverted").onchange = () => choose({});
byId("whole-run").onclick = () => choose({ range: null });
choose({});
// Also when a scroll bar comes or goes.
new ResizeObserver(() => { timeline.draw(); flame.draw(); }).observe(byId("legend").parentElement);
