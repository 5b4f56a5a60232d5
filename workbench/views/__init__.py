"""What people see: terminal tables, widgets and the HTML report."""
