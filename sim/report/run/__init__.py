"""One run in words, tables and charts."""
