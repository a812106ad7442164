// Asks the server for news (see news.py), and shows when it no longer answers.
(() => {
  const PAUSE_MS = 1500;
  const root = document.documentElement;
  const showStopped = (isStopped) => document.getElementById("stopped")?.toggleAttribute("hidden", !isStopped);

  // Dash keeps the old answer when a request fails, and tells only the console.
  const ask = window.fetch;
  window.fetch = (...request) =>
    ask(...request).catch((error) => {
      root.classList.add("stale");
      showStopped(true);
      throw error;
    });

  let known;
  async function listen() {
    const news = await ask("/pulse").then((answer) => answer.text()).catch(() => null);
    setTimeout(listen, PAUSE_MS);
    showStopped(news === null);
    if (news === null || !document.getElementById("page")) return;
    if (root.classList.contains("stale")) return location.reload(); // the address has the choices
    if (news !== known) dash_clientside.set_props("pulse", { data: (known = news) });
  }
  listen();
})();
