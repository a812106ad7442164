"""Results by merchant, category, plan, issuer or channel, and for one such group."""
