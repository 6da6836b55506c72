"""`make faults`: flips one bit of the RTL's state during a job, and classes the outcome."""
