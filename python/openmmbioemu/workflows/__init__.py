"""Jobs that combine several modules."""
