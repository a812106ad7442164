from .run.page import write_report as write_report
