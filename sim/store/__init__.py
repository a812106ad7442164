"""The run folder: each table's schema, its writer and its reader."""
