"""Read answer sheets. It needs the optional extra `scan`."""
