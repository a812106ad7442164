// The Learn and Payments pages keep their controls in the address. An id is "page-key".
(() => {
  const keyOf = (id) => id.split("-")[1];

  (window.dash_clientside ??= {}).lessons = {
    // Plays the lesson again with one thing changed, and stays on the same step.
    change(value, id) {
      const address = new URL(location);
      if (value.trim()) address.searchParams.set(keyOf(id), value);
      else address.searchParams.delete(keyOf(id));
      if (document.querySelector(".player.ended")) address.hash = "step=last";
      fourparty.go(address);
    },

    // So that Back, from a payment, returns to the same list.
    keepFilters() {
      const address = new URL(location);
      address.searchParams.delete("page");
      for (const { id, value } of dash_clientside.callback_context.inputs_list) {
        if (value?.trim() && value !== "any") address.searchParams.set(keyOf(id), value);
        else address.searchParams.delete(keyOf(id));
      }
      history.replaceState(history.state, "", address);
    },
  };
})();
