"""What is measured of a performance. Every feature has a name."""
