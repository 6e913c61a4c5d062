"""From a verb's lessons to a motion in a new scene, and a verdict on it. No code knows a verb."""
