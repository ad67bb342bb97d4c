"""Layer 1: errors, numbers, variables, the validated model and evidence."""
