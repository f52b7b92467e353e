"""Puts result tables into words and pages. It computes nothing."""
