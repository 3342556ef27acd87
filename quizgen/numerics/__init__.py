"""Arrays, rounding and plane geometry, which every layer may use."""
