"""Pictures of networks and of results."""
