"""Tables and the report page, made from the long table of results."""
