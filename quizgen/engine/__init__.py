"""Question types, seeds, retries, verification and the audit."""
