"""Checking that Recall works here. `examination.py` lists the checks, each a function that yields findings."""
