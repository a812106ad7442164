"""The payers, honest or not, and the anonymous load beside them."""
