"""A model's suggestions in the editor."""
