"""A module for each toolkit: its models, and its route from a config to an export."""
