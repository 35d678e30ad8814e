"""Workbooks: of one document (`writer`), or of many (`combined`)."""
