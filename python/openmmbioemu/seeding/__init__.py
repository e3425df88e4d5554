"""Turning backbones into starting states for MD."""
