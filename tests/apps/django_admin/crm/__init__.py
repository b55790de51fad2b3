"""Customers and orders, in a stock Django admin."""
