// The browser's side of pages/runs/editor.py: line numbers, marks, and asking for a check.
(() => {
  const PAUSE_MS = 350;
  const box = () => document.getElementById("runs-text");
  const held = (id) => fourparty.control(id)?.props;
  let timer;

  function draft() {
    const keys = Object.keys(held("runs-agreed").data.fields);
    const fields = Object.fromEntries(keys.map((setting) => [setting, held({ setting }).value ?? ""]));
    return { text: held("runs-text").value, fields };
  }

  const same = (one, other) =>
    one.text === other.text && Object.keys(one.fields).every((key) => one.fields[key] === other.fields[key]);

  function ask() {
    if (!held("runs-text") || same(draft(), held("runs-agreed").data)) return;
    dash_clientside.set_props("runs-asked", { data: { ...draft(), at: Date.now() } });
  }

  function drawGutter() {
    const gutter = document.querySelector(".editor .gutter");
    if (!gutter || !box()) return;
    const marked = [...document.querySelectorAll("#runs-marks [data-line]")].map((mark) => Number(mark.dataset.line));
    const count = box().value.split("\n").length;
    if (gutter.dataset.drawn === `${count} ${marked}`) return;
    gutter.dataset.drawn = `${count} ${marked}`;
    gutter.parentElement.style.setProperty("--lines", count);
    box().setAttribute("aria-invalid", marked.length > 0);
    box().setAttribute("aria-describedby", "runs-marks");
    gutter.replaceChildren(...Array.from({ length: count }, (_, index) =>
      Object.assign(document.createElement("div"), { textContent: index + 1, className: marked.includes(index + 1) ? "marked" : "" })));
  }
  new MutationObserver(drawGutter).observe(document.documentElement, { subtree: true, childList: true, characterData: true });

  document.addEventListener("click", (event) => {
    const line = Number(event.target.closest("#runs-marks [data-line]")?.dataset.line);
    if (!line) return;
    const start = box().value.split("\n").slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    box().focus({ preventScroll: true });
    box().setSelectionRange(start, start);
    document.querySelector(".editor .gutter").children[line - 1]?.scrollIntoView({ block: "center" });
  });

  window.scenarioEditor = {
    changed(text, _fields, agreed, opening) {
      if (!held("runs-text")) return;
      const address = new URL(location);
      // A field is in the address only until its change has reached the text.
      for (const [key, value] of Object.entries(draft().fields)) {
        if (value === agreed.fields[key]) address.searchParams.delete(key);
        else address.searchParams.set(key, value);
      }
      if (text === opening) address.searchParams.delete("text");
      else address.searchParams.set("text", text);
      history.replaceState(history.state, "", address);
      requestAnimationFrame(drawGutter);
      clearTimeout(timer);
      timer = setTimeout(ask, PAUSE_MS);
    },

    // An answer about an older draft would undo what has been typed since.
    checked({ asked, agreed, fields }) {
      if (!held("runs-text")) return;
      if (!same(asked, draft())) {
        dash_clientside.set_props("runs-agreed", { data: { ...held("runs-agreed").data, text: null } });
        return;
      }
      dash_clientside.set_props("runs-agreed", { data: agreed });
      if (agreed.text !== asked.text) dash_clientside.set_props("runs-text", { value: agreed.text });
      for (const [setting, props] of Object.entries(fields)) dash_clientside.set_props({ setting }, props);
    },
  };
})();
