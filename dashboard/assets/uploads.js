// A file is not in the address, so a page that holds one is put aside whole, with all that the user
// said about the file, and is brought back at the same address. It lasts as long as the tab.
(() => {
  const KEY = "page with a file";
  const LARGEST_STORED = 4_000_000; // characters, as a tab's storage holds about five million
  let aside = JSON.parse(sessionStorage.getItem(KEY));
  let upload = null; // the id of the shown page's upload control

  function putAside() {
    if (!upload) return;
    const size = fourparty.control(upload)?.props.contents?.length;
    const page = fourparty.control("page").props.children;
    aside = size ? { address: fourparty.shownAddress(), page, size } : null;
    sessionStorage.removeItem(KEY);
  }

  for (const leaving of ["popstate", "_dashprivate_pushstate"]) addEventListener(leaving, putAside);
  addEventListener("pagehide", () => {
    putAside();
    if (aside?.size < LARGEST_STORED) sessionStorage.setItem(KEY, JSON.stringify(aside));
  });

  window.uploads = {
    bringBack(visit) {
      upload = visit.upload;
      return upload && aside?.address === location.href ? aside.page : dash_clientside.no_update;
    },
  };
})();
