"""The curator's session in plain Python, and the widget and the servers around it."""
