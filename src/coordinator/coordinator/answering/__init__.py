"""What a learned model says of a motion, of a sentence, and of itself."""
