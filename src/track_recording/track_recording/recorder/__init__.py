"""The recorder's links to the graph: to the arm, and to the coordinator."""
