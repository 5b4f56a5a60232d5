"""The sentences and display tables that the command line, the desk and the report share."""
