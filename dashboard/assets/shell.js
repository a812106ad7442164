window.fourparty = {
  shown: null,

  // A page has been shown: name it, and put its run in the address so that a reload keeps it.
  arrive({ title, run }) {
    document.title = `${title} · fourparty`;
    const address = new URL(location);
    if (run && !address.searchParams.has("run")) {
      address.searchParams.set("run", run);
      history.replaceState(null, "", address);
    }
    if (fourparty.shown) setTimeout(() => document.querySelector("h1")?.focus(), 50);
    fourparty.shown = title;
  },

  go(address) {
    history.pushState(null, "", address);
    dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
  },
};
