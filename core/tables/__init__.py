"""Users' tables in (CSV, Excel, Parquet, a ZIP of CSV files), and spreadsheet-safe CSV out."""

from .table import TableFile
from .writing import write_csv

__all__ = ["TableFile", "write_csv"]
