"""What the app knows: the taxonomy, the rules and the decisions of curators."""
