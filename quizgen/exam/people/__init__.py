"""Read rosters and response files as people and their programs save them."""
