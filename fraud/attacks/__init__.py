"""Attacks on cards, one module each. `campaign` spreads them over time."""
