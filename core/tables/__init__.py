"""Users' tables in (CSV, Excel, Parquet, a ZIP of CSV files), and spreadsheet-safe CSV out."""

from .table import Table
from .writing import write_csv

__all__ = ["Table", "write_csv"]
