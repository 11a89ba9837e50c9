"""What users do. Pages and the HTTP API both call these functions."""
