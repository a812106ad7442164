"""Comparisons and sweeps in words, tables and charts."""
