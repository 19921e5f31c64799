// The table of hot methods, and what opens under each.

const methods = (() => {
  const PAGE_ROWS = 20, MOST_HOSTS = 8;
  // Each group of a pattern has its style.
  const DECISION = /(not inlined.*|has many receivers|allocation: stays)$|(inlined|allocation: .*)$/gm;
  const C_WORDS = /(\bgoto x\d+|\bDEOPTIMIZE\b)|(^\w+:)|\b(if|else|goto|return|switch|case|static)\b/gm;
  const IR_WORDS = /(\bguard\b)|(^\w+.*:$)/gm;
  const STYLES = ["bad", "good", "keyword"];
  const opened = new Set();
  let rows = [], total = 0, order = "self", limit = PAGE_ROWS;

  function tally(stacks) {
    const tallies = new Map();
    const of = (method) => tallies.get(method)
      ?? tallies.set(method, { method, self: 0, total: 0, tiers: {}, hosts: {} }).get(method);
    for (const { frames, weight } of stacks) {
      const [leaf, tier] = frames[0];
      of(leaf).self += weight;
      add(of(leaf).tiers, tier, weight);
      for (const method of new Set(frames.map(([index]) => index))) of(method).total += weight;
      let host = null;
      for (const [method, frameTier] of [...frames].reverse()) {
        if (frameTier !== "inlined") host = method;
        else if (host !== null) add(of(method).hosts, host, weight);
      }
    }
    return [...tallies.values()];
  }

  function listing(text, pattern) {
    const made = element("pre", { tabIndex: 0 });
    let done = 0;
    for (const match of text.matchAll(pattern)) {
      const className = STYLES[match.slice(1).findIndex(Boolean)];
      made.append(text.slice(done, match.index), element("span", { className }, match[0]));
      done = match.index + match[0].length;
    }
    made.append(text.slice(done));
    return made;
  }

  /** Buttons, of which one at a time has its contents shown. Each choice is a title and a maker. */
  function tabs(choices) {
    const contents = element("div");
    const buttons = choices.map(([title, make], i) => element("button", {
      onclick: () => {
        buttons.forEach((button, j) => button.setAttribute("aria-pressed", i === j));
        contents.replaceChildren(make());
      },
    }, title));
    buttons[0].click();
    return element("div", {}, element("div", { className: "choices" }, ...buttons), contents);
  }

  function unitView({ decisions, c, ir }) {
    if (c === undefined) return element("p", { className: "faint" }, "Its code is not in this page.");
    const decided = decisions.join("\n") || "It has no calls and no allocations.";
    return tabs([
      ["Inlining and escapes", () => listing(decided, DECISION)],
      ["C", () => listing(c, C_WORDS)],
      ["IR", () => listing(ir, IR_WORDS)],
    ]);
  }

  function unitTitle({ osr, retired, exits }, number) {
    const words = [osr < 0 ? "the method" : `the loop at ${osr}`];
    if (exits) words.push(`${count(exits)} ${exits === 1 ? "exit" : "exits"}`);
    if (retired) words.push("retired");
    return `${number}. ${words.join(", ")}`;
  }

  function* details({ method, self, total: within, tiers, hosts }) {
    const { descriptor, size, units = [] } = data.functions[method];
    const history = events.filter((event) => event.method === method);
    const hottestHosts = Object.keys(hosts).sort((a, b) => hosts[b] - hosts[a]).slice(0, MOST_HOSTS);
    yield element("code", {}, fullName(method) + (descriptor ?? ""));
    yield element("div", { className: "faint" }, [
      size && `${count(size)} bytes of bytecode`,
      `${millis(within)} in all`,
      self && `${millis(self)} of its own: ${describeTiers(tiers)}`,
    ].filter(Boolean).join(" \u00b7 "));
    if (history.length) {
      yield element("h3", {}, "History");
      yield element("pre", {}, history.map((e) => `${millis(e.time).padStart(9)}  ${describeEvent(e)}`).join("\n"));
    }
    if (hottestHosts.length) {
      yield element("h3", {}, "Inlined into");
      yield element("div", { className: "choices" }, ...hottestHosts.map(Number).map((host) => (
        element("button", { onclick: () => reveal(host) }, splitName(host)[1]))));
    }
    if (units.length) {
      yield element("h3", {}, "Compiled code");
      yield tabs(units.map((unit, i) => [unitTitle(unit, units.length - i), () => unitView(unit)]));
    }
  }

  function rowElements(row, widest) {
    const { parameters, invocations, back_edges: turns, units = [] } = data.functions[row.method];
    const [packageName, rest] = splitName(row.method);
    const aside = parameters === undefined ? " in the VM" : `(${parameters}) ${packageName.slice(0, -1)}`;
    const bar = element("div", { className: "bar", title: describeTiers(row.tiers) });
    Object.assign(bar.style, { width: percent(row.self, widest), background: bands(row.tiers) });
    const made = element("tr", { className: "method", id: `method-${row.method}`, tabIndex: 0 },
      ...[percent(row.self, total), percent(row.total, total), bar].map((cell) => element("td", {}, cell)),
      element("td", { className: "name", title: fullName(row.method) },
        element("b", {}, rest), element("span", { className: "faint" }, aside)),
      ...[invocations, turns, sum(units.map(({ exits }) => exits))].map((number) => (
        element("td", {}, number ? count(number) : ""))));
    const below = element("tr", { className: "details" });
    const update = () => {
      below.hidden = !opened.has(row.method);
      made.setAttribute("aria-expanded", !below.hidden);
      below.replaceChildren(below.hidden ? "" : element("td", { colSpan: made.cells.length }, ...details(row)));
    };
    made.onclick = () => update(opened.delete(row.method) || opened.add(row.method));
    made.onkeydown = ({ key }) => key === "Enter" && made.click();
    update();
    return [made, below];
  }

  function draw() {
    const found = rows.filter(({ method }) => isFound(method))
      .sort((a, b) => b[order] - a[order] || b.total - a.total);
    const shown = rows.filter(({ method }) => opened.has(method));
    const widest = rows.reduce((most, { self }) => Math.max(most, self), 0);
    const listed = new Set([...found.slice(0, limit), ...shown]);
    byId("methods").replaceChildren(...[...listed].flatMap((row) => rowElements(row, widest)));
    byId("more").hidden = found.length <= limit;
    for (const button of document.querySelectorAll("[data-order]")) {
      button.setAttribute("aria-pressed", button.dataset.order === order);
      button.onclick = () => draw(order = button.dataset.order);
    }
  }

  function reveal(method) {
    opened.add(method);
    draw();
    byId(`method-${method}`).scrollIntoView();
  }

  function show(stacks) {
    rows = tally(stacks);
    total = sum(stacks.map(({ weight }) => weight));
    draw();
  }

  byId("more").onclick = () => draw(limit *= 2);
  return { show, reveal };
})();
