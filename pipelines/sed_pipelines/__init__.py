"""Studies, the planner, the runners and the command line."""
