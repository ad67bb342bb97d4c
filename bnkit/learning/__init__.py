"""Learning tables and structures from cases, and judging what was learnt."""
