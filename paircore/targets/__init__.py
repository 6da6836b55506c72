"""What runs a job: a simulated core, a CPU, or several of either."""
