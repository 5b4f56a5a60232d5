"""What people change: decisions, their log, and the hand-over to the app."""
