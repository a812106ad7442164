// The browser's side of shell.py. What the user has chosen is in the address.
(() => {
  // An address with one of these shows one thing from a page, and the menu leads to the page itself.
  const OPENED = ["id", "lesson", "result"];
  let visit = { pagesOfRun: [] };
  let shownAddress; // which stays while the next page is on its way
  const starts = new Map(); // each control's value before the user changed it

  // Choices about one run, such as a payment, mean nothing in another.
  const memoryOf = ({ pathname, searchParams }) =>
    `left ${pathname} ${visit.pagesOfRun.includes(pathname) ? searchParams.get("run") : ""}`;

  function rememberPage() {
    const here = new URL((shownAddress = location.href));
    if (!OPENED.some((key) => here.searchParams.has(key))) sessionStorage.setItem(memoryOf(here), here.search);
  }

  // Pages keep their choices this way, and the browser has no event for it.
  const replaceState = history.replaceState.bind(history);
  history.replaceState = (...change) => {
    replaceState(...change);
    if (visit.key?.startsWith(`${location.pathname}?`)) rememberPage();
  };

  function asLeft(link) {
    const address = new URL(link.href);
    const run = address.searchParams.get("run");
    address.search = sessionStorage.getItem(memoryOf(address)) ?? "";
    if (run) address.searchParams.set("run", run);
    return address.pathname + address.search;
  }

  function controlAt(id) {
    try {
      return dash_component_api.getLayout(id);
    } catch {
      return null; // a page with nothing to show has no controls
    }
  }

  // `text` as a value that the control can take, if it is one.
  function valueFor({ type, props }, text) {
    if (type === "Slider") return text !== "" && text >= (props.min ?? 0) && text <= props.max ? Number(text) : null;
    const options = props.data?.flatMap((option) => option.items ?? option).map((option) => option.value ?? option);
    return !options || options.includes(text) ? text : null;
  }

  // Sets a control as the user would, so that its page needs only the callback that it already has.
  function restore([key, id]) {
    const control = controlAt(id);
    const asked = new URL(location).searchParams.get(key);
    if (!control || asked === String(control.props.value)) return;
    starts.set(key, control.props.value);
    const value = asked === null ? null : valueFor(control, asked);
    if (value !== null) dash_clientside.set_props(id, { value });
  }

  const actions = {
    async copy(button) {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    },

    choose({ dataset }) {
      dash_clientside.set_props(dataset.control, { value: dataset.value });
      document.getElementById(dataset.control).scrollIntoView({ block: "center" });
    },

    reset() {
      const address = new URL(location);
      const kept = [...address.searchParams].filter(([key]) => ["run", ...OPENED].includes(key));
      location.assign(`${address.pathname}?${new URLSearchParams(kept)}`);
    },
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) actions[button.dataset.action](button);
    const link = event.target.closest(".as-left a");
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    fourparty.go(asLeft(link));
    scrollTo(0, 0);
  }, true);

  window.fourparty = {
    control: controlAt,
    shownAddress: () => shownAddress,

    // After a change of page, reading and tabbing start again from its heading.
    arrive(next) {
      if (visit.key && visit.key !== next.key) setTimeout(() => document.querySelector("h1")?.focus(), 50);
      document.title = `${next.title} · fourparty`;
      visit = next;
      starts.clear();
      Object.entries(next.choices).forEach(restore);
      rememberPage();
    },

    // Called when a control changes. See kit.keep_in_address.
    keep(key, value) {
      const address = new URL(location);
      if (value === starts.get(key)) address.searchParams.delete(key);
      else address.searchParams.set(key, value ?? "");
      history.replaceState(history.state, "", address);
    },

    // See kit.reveal. The wait is for the slot to be drawn.
    reveal(id) {
      setTimeout(() => document.getElementById(id)?.firstElementChild?.scrollIntoView({ block: "nearest" }), 100);
    },

    pin(query) {
      replaceState(null, "", query + location.hash);
      dispatchEvent(new PopStateEvent("popstate"));
    },

    go(address) {
      if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
      dispatchEvent(new PopStateEvent("popstate"));
    },
  };
})();
