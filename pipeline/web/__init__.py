"""`docfresh review --web`: the report, served on loopback with buttons."""
