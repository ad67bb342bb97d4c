"""What users call: short methods that read their arguments and delegate."""
