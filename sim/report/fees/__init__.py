"""Fees, plans and rewards in words, tables and charts."""
