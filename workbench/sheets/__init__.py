"""Deciding in a spreadsheet: writing a sheet of open rows, and saving it when it comes back filled in."""
