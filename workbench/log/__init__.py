"""The kinds of decision, their lines, where they are kept, and what stands."""
