"""Errors, numbers, a variable with its table, the validated model, and evidence."""
