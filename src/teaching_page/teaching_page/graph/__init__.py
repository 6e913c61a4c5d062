"""The page as a window on a running graph."""
