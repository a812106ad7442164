// The browser's side of shell.py.
window.fourparty = {
  // After a change of page, reading and tabbing start again from its heading.
  arrive(title) {
    if (document.title !== "fourparty") setTimeout(() => document.querySelector("h1")?.focus(), 50);
    document.title = `${title} · fourparty`;
  },

  pin(query) {
    history.replaceState(null, "", query + location.hash);
    dispatchEvent(new PopStateEvent("popstate"));
  },

  go(address) {
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  },
};
