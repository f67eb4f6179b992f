"""Machinery behind `shapley.explain`."""
