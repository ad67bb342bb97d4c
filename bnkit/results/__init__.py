"""What bnkit answers with, and the one renderer that shows it."""
