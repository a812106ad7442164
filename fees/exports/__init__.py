"""A merchant's own sales, read from a provider's export or any table with an amount column."""
