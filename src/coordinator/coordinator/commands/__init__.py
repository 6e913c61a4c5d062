"""From a command and a scene to motions, and to a verdict on what was then observed."""
