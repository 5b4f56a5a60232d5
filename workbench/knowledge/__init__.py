"""What the app knows: the taxonomy, the rules and the verdicts that follow."""
