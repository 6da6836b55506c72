"""Protocols, each as a run of jobs on one target."""
