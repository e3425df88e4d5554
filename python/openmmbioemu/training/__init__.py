"""Training the score network from a YAML file."""
