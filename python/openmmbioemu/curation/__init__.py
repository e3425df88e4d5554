"""From predicted structures to clusters for pre-training, and splits that keep test proteins out."""
