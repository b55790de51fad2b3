"""The demo: a small local application, a workbook for it, and example flows."""
