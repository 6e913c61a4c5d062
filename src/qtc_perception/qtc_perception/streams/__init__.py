"""Live poses: gathered, cut into actions, and related."""
