window.feesPage = {
  // Keep what is typed in the address, so that the comparison can be shared.
  remember(_trade, _sale, defaults) {
    const address = new URL(location);
    for (const { id, value } of dash_clientside.callback_context.inputs_list.flat()) {
      if (value && value !== defaults[id.name]) address.searchParams.set(id.name, value);
      else address.searchParams.delete(id.name);
    }
    history.replaceState(null, "", address);
  },
};

// The upload control drops a file that is too large without a word.
for (const type of ["drop", "change"]) {
  document.addEventListener(type, (event) => {
    const limits = event.target.closest?.("[data-upload-limit]")?.dataset;
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (!limits || !(file?.size > Number(limits.uploadLimit))) return;
    const props = { children: limits.tooLarge, className: "notice bad", role: "alert" };
    const notice = { namespace: "dash_html_components", type: "Div", props };
    dash_clientside.set_props("fees-understood", { children: notice });
    dash_clientside.set_props("fees-sales", { data: null });
    dash_clientside.set_props("fees-chooser", { hidden: true });
  }, true);
}
