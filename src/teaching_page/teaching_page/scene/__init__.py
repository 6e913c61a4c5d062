"""What both the simulated table and the graph show: objects and an arm."""
