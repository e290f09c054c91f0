"""Results as tables, JSON, CSV, JUnit XML and HTML."""
