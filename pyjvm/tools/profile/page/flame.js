// The flame graph. A method has one box in a place, with a band for each tier that ran it there.

const flame = (() => {
  const ROW_HEIGHT = 18, NARROWEST = 1, NARROWEST_NAMED = 26, SPARE_ROWS = 4;
  const view = byId("flame");
  const newBox = (method, parent) => ({ method, parent, weight: 0, tiers: {}, children: new Map() });
  let root, focus, found = 0;

  function grow(stacks) {
    root = focus = newBox(null, null);
    for (const { frames, weight } of stacks) {
      let box = root;
      root.weight += weight;
      add(root.tiers, frames[0][1], weight);
      for (const [method, tier] of byId("inverted").checked ? frames : [...frames].reverse()) {
        if (!box.children.has(method)) box.children.set(method, newBox(method, box));
        box = box.children.get(method);
        box.weight += weight;
        add(box.tiers, tier, weight);
      }
    }
  }

  function zoom(box) {
    focus = box;
    draw();
  }

  function boxElement(box, row, left, width) {
    const made = element("div", {
      onclick: (click) => (click.altKey && box !== root ? methods.reveal(box.method) : zoom(box)),
      onpointermove: (pointer) => showTip(pointer, [
        box === root ? "everything" : fullName(box.method),
        `${millis(box.weight)}, ${percent(box.weight, root.weight)}`,
        describeTiers(box.tiers),
      ]),
    });
    if (width >= NARROWEST_NAMED) made.append(box === root ? "everything" : splitName(box.method)[1]);
    made.classList.toggle("dim", Boolean(chosen.search) && (box === root || !isFound(box.method)));
    Object.assign(made.style, {
      top: `${row * ROW_HEIGHT}px`, left: `${left}px`, width: `${width}px`, background: bands(box.tiers),
    });
    return made;
  }

  function draw() {
    const full = view.clientWidth, scale = full / focus.weight, made = new DocumentFragment();
    const above = [];
    for (let box = focus.parent; box; box = box.parent) above.unshift(box);
    above.forEach((box, row) => made.appendChild(boxElement(box, row, 0, full)).classList.add("above"));
    let rows = 1, namedRows = 1;
    const place = (box, row, left) => {
      if (!(box.weight * scale >= NARROWEST)) return;
      made.append(boxElement(box, row, left, box.weight * scale));
      rows = Math.max(rows, row + 1);
      if (box.weight * scale >= NARROWEST_NAMED) namedRows = Math.max(namedRows, row + 1);
      for (const child of [...box.children.values()].sort((a, b) => b.weight - a.weight)) {
        place(child, row + 1, left);
        left += child.weight * scale;
      }
    };
    place(focus, above.length, 0);
    view.style.height = `${rows * ROW_HEIGHT}px`;
    // A thin, deep stack must not push the rest of the page away.
    view.parentElement.style.height = `${Math.min(rows, namedRows + SPARE_ROWS) * ROW_HEIGHT}px`;
    view.replaceChildren(made);
    const isCut = view.offsetHeight > view.parentElement.clientHeight;
    byId("flame-hint").textContent = chosen.search
      ? `${percent(found, root.weight)} of the time is in what was found.`
      : `Click to zoom, or Alt-click to open the method below. ${isCut ? "Scroll for deeper frames." : ""}`;
  }

  function show(stacks) {
    const matches = data.functions.map((_, index) => isFound(index));
    found = sum(stacks.filter(({ frames }) => frames.some(([f]) => matches[f])).map((s) => s.weight));
    grow(stacks);
    draw();
  }

  view.onpointerleave = (pointer) => showTip(pointer, []);
  return { show, draw };
})();
