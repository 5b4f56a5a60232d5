"""What people do: look things up, preview, decide, fill in sheets, compare and check."""
