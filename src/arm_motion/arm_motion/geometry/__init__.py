"""The shapes of the arm and of the objects, and the gaps between them."""
