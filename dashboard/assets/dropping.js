// The upload control drops a file that is too large without a word. See dropping.py.
for (const type of ["drop", "change"]) {
  document.addEventListener(type, (event) => {
    const limits = event.target.closest?.("[data-upload-limit]")?.dataset;
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (!limits || !(file?.size > Number(limits.uploadLimit))) return;
    const props = { children: limits.tooLarge, className: "notice bad", role: "alert" };
    const notice = { namespace: "dash_html_components", type: "Div", props };
    dash_clientside.set_props(limits.slot, { children: notice });
    dispatchEvent(new CustomEvent("too-large", { detail: limits.slot }));
  }, true);
}
