"""Editing an xlsx workbook in place: parts and cells that an edit does not concern stay as they are."""
