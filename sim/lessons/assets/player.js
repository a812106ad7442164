// Draws each [data-story] element: the parties, the sequence diagram and the words, a step at a time.
(() => {
  const PLAY_MS = 5000;
  // Row and column of each party, so that those who deal with each other are neighbours.
  const PLACES = {
    cardholder: [1, 1], merchant: [1, 2], gateway: [1, 3],
    issuer: [2, 1], facilitator: [2, 2], processor: [2, 3],
    partner: [3, 1], network: [3, 2], acquirer: [3, 3],
  };
  const CENTRE = ["facilitator", "acquirer", "network"];

  // Children that are strings become text, so nothing in a story is ever read as HTML.
  function make(selector, children = [], attributes = {}) {
    const [tag, ...classes] = selector.split(".");
    const isDrawn = ["svg", "path"].includes(tag);
    const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag || "div");
    node.classList.add(...classes.filter(Boolean));
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) node[name] = value;
      else node.setAttribute(name, value);
    }
    node.append(...[children].flat(Infinity).filter(Boolean));
    return node;
  }

  const button = (label, onclick, look = "") => make(`button.key.${look}`, label, { type: "button", onclick });
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const tone = (amount) => ({ "+": "gain", "-": "loss" })[amount[0]] ?? "";

  function table(header, rows) {
    const line = (cell) => (values) => make("tr", values.map((value) => make(cell, value)));
    return make(".scroller", make("table", [make("thead", line("th")(header)), make("tbody", rows.map(line("td.long")))]));
  }

  // The parties, each with its balances, and arrows between those that a step involves.
  function partyDiagram({ parties, steps }) {
    const centre = CENTRE.find((role) => parties.some((party) => party.role === role));
    const boxes = Object.fromEntries(parties.map(({ role, name, colour }) => {
      const [row, column] = role === centre ? [2, 2] : PLACES[role];
      const heading = make("h3", [name, !name.toLowerCase().includes(role) && make("small", ` ${role}`)]);
      return [role, make(".party", [heading, make("dl")], { style: `grid-area: ${row} / ${column}; --party: ${colour}` })];
    }));
    const wires = make("svg", [], { "aria-hidden": "true" });
    const tag = make("span.tag");
    const node = make(".parties", [...Object.values(boxes), wires, tag]);
    const links = new Map(steps.flatMap((step) => step.arrows).map((ends) => [ends.toSorted().join(), ends]));

    function edge(from, to) {
      const middle = (box) => [box.offsetLeft + box.offsetWidth / 2, box.offsetTop + box.offsetHeight / 2];
      const [[x, y], [toX, toY]] = [middle(from), middle(to)];
      const share = Math.min(1, (from.offsetWidth / 2 + 3) / Math.abs(toX - x), (from.offsetHeight / 2 + 3) / Math.abs(toY - y));
      return [x + (toX - x) * share, y + (toY - y) * share];
    }
    const span = ([from, to]) => [edge(boxes[from], boxes[to]), edge(boxes[to], boxes[from])];

    function arrow(ends, look, isLost) {
      const [[x, y], [toX, toY]] = span(ends);
      const length = Math.hypot(toX - x, toY - y) * (isLost ? 0.7 : 1);
      const head = isLost ? "m-6,-6 l12,12 m0,-12 l-12,12" : "m-9,-7 l9,7 l-9,7";
      const transform = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
      return make(`path.${look}`, [], { d: `M0,0 h${length} ${head}`, transform });
    }

    function show(number) {
      const step = steps[number];
      const acting = step.arrows.flat().slice(0, step.tone === "lost" ? -1 : undefined);
      for (const [role, box] of Object.entries(boxes)) {
        const before = (steps[number - 1] ?? step).balances[role];
        const lines = Object.entries(step.balances[role]).map(([pocket, amount]) =>
          make(amount === before[pocket] ? "div" : ".changed", [make("dt", pocket), make("dd", amount)]));
        box.lastChild.replaceChildren(...lines);
        box.classList.toggle("acting", acting.includes(role));
      }
      const apart = ([from, to]) => from !== to;
      const arrows = step.arrows.filter(apart);
      wires.replaceChildren(
        ...[...links.values()].filter(apart).map((ends) => make("path.link", [], { d: `M${span(ends).join("L")}` })),
        ...arrows.map((ends) => arrow(ends, step.tone, step.tone === "lost" && ends === arrows.at(-1))),
      );
      tag.textContent = arrows.length ? step.tag : "";
      tag.className = `tag ${step.tone}`;
      if (arrows.length) placeTag(...span(arrows[0]));
    }

    function placeTag([x, y], [toX, toY]) {
      const isLevel = Math.abs(toY - y) < 1;
      tag.style.left = `${(x + toX) / 2 + (isLevel ? 0 : tag.offsetWidth / 2 + 14)}px`;
      tag.style.top = `${(y + toY) / 2 - (isLevel ? 22 : 0)}px`;
    }
    return { node, show };
  }

  function sequenceDiagram({ parties, steps }, go) {
    const lane = (role) => ((parties.findIndex((party) => party.role === role) + 0.5) / parties.length) * 100;
    const heads = parties.map(({ role, colour }) => make("span", capital(role), { style: `--party: ${colour}` }));

    function shaft([from, to], isLost) {
      const [start, end] = [lane(from), lane(to)];
      const look = start === end ? "alone" : end > start ? "right" : "left";
      return make(`i.${look}.${isLost ? "cut" : ""}`, [], { style: `left: ${Math.min(start, end)}%; width: ${Math.abs(end - start)}%` });
    }
    const rows = steps.map((step, number) => {
      const lanes = step.arrows.flat().map(lane);
      const middle = lanes.length ? (Math.min(...lanes) + Math.max(...lanes)) / 2 : 50;
      // Shifted by its own share of the way across, a label stays inside at either edge.
      const label = make("b", step.title, { style: `left: ${middle}%; translate: -${middle}%` });
      const shafts = step.arrows.map((ends) => shaft(ends, step.tone === "lost" && ends === step.arrows.at(-1)));
      const clock = make("time", step.clock === steps[number - 1]?.clock ? "" : step.clock);
      return make(`button.${step.tone}`, [clock, make("span.lanes", [shafts, label])], { type: "button", tabindex: -1, onclick: () => go(number) });
    });
    const list = make(".rows", rows);
    const node = make(".sequence", [make(".heads", heads), list], { style: `--lanes: ${parties.length}` });

    function show(number) {
      rows.forEach((row, other) => (row.dataset.state = other < number ? "past" : other > number ? "future" : "now"));
      const height = rows[0].offsetHeight;
      list.scrollTop = (number + 3 - Math.floor(list.clientHeight / height)) * height;
    }
    return { node, show };
  }

  function outcome({ parties, sum, questions }) {
    const line = (name, total) => make("div", [make("dt", name), make(`dd.${tone(total)}`, total)]);
    const totals = make("dl.totals", [parties.map(({ name, total }) => line(name, total)), line("Sum", sum)]);
    const asked = questions.map(([ask, answer]) => make("details", [make("summary", ask), make("p", answer)]));
    return make(".outcome", [totals, asked.length > 0 && make(".questions", [make("h3", "Questions: click for the answer"), asked])]);
  }

  function stepBar(steps, go) {
    const marks = steps.map((step, number) =>
      make("button", [], { type: "button", tabindex: -1, title: step.title, "aria-label": step.title, onclick: () => go(number) }));
    marks.forEach((mark, number) => mark.classList.toggle("first", steps[number].stage !== steps[number - 1]?.stage));
    const show = (number) => marks.forEach((mark, other) => mark.classList.toggle("done", other <= number));
    return { node: make(".bar", marks), show };
  }

  // The first mention of each glossary term becomes a button.
  function withTerms(text, glossary, define) {
    const terms = Object.keys(glossary).sort((one, other) => other.length - one.length);
    const seen = new Set();
    return text.split(new RegExp(`\\b((?:${terms.join("|")})s?)\\b`, "i")).map((part, position, parts) => {
      const term = position % 2 && terms.find((known) => part.toLowerCase().startsWith(known.toLowerCase()));
      if (!term || seen.has(term)) return part;
      // "Hold" is a verb too, and only the noun is a term.
      if (term === "hold" && !/\b(a|the|no|any|its|new|whole) $/i.test(parts[position - 1])) return part;
      seen.add(term);
      return make("button.term", part, { type: "button", title: glossary[term], onclick: () => define(term) });
    });
  }

  function dialogs({ glossary, details }) {
    const node = make("dialog", [], { onclick: (event) => event.target === node && node.close() });
    function open(title, ...content) {
      const top = make("header", [make("h2", title), button("Close", () => node.close())]);
      node.replaceChildren(make(".stack", [top, content]));
      node.showModal();
    }
    const entries = (terms) => make("dl.facts", terms.map((term) => [make("dt", capital(term)), make("dd", glossary[term])]));
    const section = ({ title, note, header, rows }) => make("section", [make("h3", title), make("p.note", note), rows.length > 0 && table(header, rows)]);
    return {
      node,
      define: (term) => open(capital(term), make("p.definition", glossary[term])),
      glossary: () => open("Glossary", entries(Object.keys(glossary))),
      details: () => open("Timing, score and fees", details.map(section)),
      message({ text, fields }) {
        const half = Math.ceil(fields.length / 2);
        const halves = [fields.slice(0, half), fields.slice(half)].map((rows) => table(["Field", "Name", "Value", "Meaning"], rows));
        open("The message, in the style of ISO 8583", make(".fields-of-message", halves), make("p.note", `As it is sent, in ${text.length} characters:`), make("pre", text));
      },
    };
  }

  function mount(root) {
    const story = JSON.parse(root.dataset.story);
    const { steps } = story;
    let at = 0;
    let timer = null;

    const within = (number) => Math.max(0, Math.min(number, steps.length - 1));
    const jump = (number) => (pause(), go(number));
    const views = [partyDiagram(story), sequenceDiagram(story, jump), stepBar(steps, jump)];
    const open = dialogs(story);
    const words = make(".words", [], { "aria-live": "polite" });
    const changes = make(".changes");
    const back = button("← Back", () => jump(at - 1));
    const next = button("Next →", () => jump(at + 1), "primary");
    const play = button("Play", () => (timer ? pause() : start()));
    const message = button("Open the message", () => (pause(), open.message(steps[at].message)));
    const extras = [message, button("Details", open.details), button("Glossary", open.glossary)];
    root.replaceChildren(
      views[0].node, views[1].node, outcome(story),
      make(".telling", [words, changes, make(".controls", [back, play, next, views[2].node, extras])]),
      open.node,
    );

    function draw() {
      const step = steps[at];
      const isLast = at === steps.length - 1;
      root.dataset.step = at + 1;
      root.classList.toggle("ended", isLast);
      const place = make("p.note", `Step ${at + 1} of ${steps.length} · ${step.stage} · ${step.when}`);
      words.replaceChildren(place, make("h2", step.title), make("p.text", withTerms(step.text, story.glossary, open.define)));
      const lines = step.changes.map(([name, amount]) => make("div", [make("dt", name), make(`dd.${tone(amount)}`, amount)]));
      changes.replaceChildren(make("p.note", lines.length ? "What just changed" : "No balance changed"), make("dl", lines));
      [back.disabled, next.disabled, message.disabled] = [at === 0, isLast, !step.message];
      for (const view of views) view.show(at);
    }

    function go(number) {
      at = within(number);
      history.replaceState(history.state, "", `${location.search}#step=${at + 1}`);
      if (at === steps.length - 1) pause();
      draw();
    }

    function start() {
      go((at + 1) % steps.length);
      if (next.disabled) return;
      timer = setInterval(() => go(at + 1), PLAY_MS);
      play.textContent = "Pause";
    }

    function pause() {
      clearInterval(timer);
      timer = null;
      play.textContent = "Play";
    }

    function followAddress() {
      const named = /step=(\d+|last)/.exec(location.hash)?.[1] ?? 1;
      at = within(named === "last" ? Infinity : named - 1);
      draw();
    }

    // A presenter's clicker sends Page Up and Page Down.
    function onKey(event) {
      const target = { ArrowLeft: at - 1, PageUp: at - 1, ArrowRight: at + 1, PageDown: at + 1, Home: 0, End: Infinity }[event.key];
      const isEditing = event.target.closest?.("input") && !event.key.startsWith("Page");
      const isTaken = open.node.open || event.altKey || event.metaKey || event.ctrlKey || isEditing;
      if (target === undefined || isTaken) return;
      event.preventDefault();
      jump(target);
    }

    const listening = new AbortController();
    const sizes = new ResizeObserver(() => root.isConnected && views.forEach((view) => view.show(at)));
    addEventListener("keydown", onKey, listening);
    addEventListener("hashchange", followAddress, listening);
    followAddress();
    sizes.observe(views[0].node);
    return () => (pause(), listening.abort(), sizes.disconnect());
  }

  let shown = { root: null, stop() {} };
  function refresh() {
    const root = document.querySelector("[data-story]");
    if (root === shown.root && root?.dataset.story === shown.story) return;
    shown.stop();
    shown = { root, story: root?.dataset.story, stop: root ? mount(root) : () => {} };
  }
  new MutationObserver(refresh).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ["data-story"] });
  refresh();
})();
