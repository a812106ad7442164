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

addEventListener("too-large", ({ detail: slot }) => {
  if (slot !== "fees-understood") return;
  dash_clientside.set_props("fees-sales", { data: null });
  dash_clientside.set_props("fees-chooser", { hidden: true });
});
