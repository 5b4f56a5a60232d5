"""The one path by which decisions are checked, reviewed and saved."""
