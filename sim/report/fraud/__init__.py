"""Fraud and its defence in words, tables and charts."""
