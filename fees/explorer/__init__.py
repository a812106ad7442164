"""Which plan is cheapest for one merchant, on a kind of business or on its own sales."""
