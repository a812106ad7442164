"""What-ifs: comparisons and sweeps, replicated over seeds so that an effect is told from noise."""
