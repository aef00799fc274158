"""The HTML report: one file that needs no network."""

from zsc.report.page import write_reports
from zsc.report.tally import Report

__all__ = ["Report", "write_reports"]
