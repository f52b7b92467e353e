"""Asks people for grades: which pairs, and the sheets and the page that show them."""
