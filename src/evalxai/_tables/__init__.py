"""Machinery behind the lesson: reading, checking and splitting a user's table, fitting a model."""
