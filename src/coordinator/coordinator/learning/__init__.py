"""Lessons: checked, given their roles, and taught to both sides."""
