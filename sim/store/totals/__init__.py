"""The running totals that become a run's summary."""
