// Marks each field whose label begins a problem on the page. See kit.labelled.
(() => {
  function mark() {
    const problems = [...document.querySelectorAll("[role=alert] p")].map((line) => line.textContent);
    for (const field of document.querySelectorAll(".mantine-InputWrapper-root")) {
      const group = field.closest("[role=group][aria-label]")?.getAttribute("aria-label");
      const label = field.querySelector("label")?.textContent;
      const problem = problems.find((text) => text.startsWith(`${group ? `${group}, ` : ""}${label}:`));
      if (problem === field.dataset.refused) continue;
      const input = field.querySelector("input, textarea");
      input?.setAttribute("aria-invalid", Boolean(problem));
      if (!problem) delete field.dataset.refused;
      else {
        field.dataset.refused = problem;
        field.closest("details")?.setAttribute("open", "");
      }
    }
  }
  new MutationObserver(mark).observe(document.documentElement, { subtree: true, childList: true, characterData: true });
})();
