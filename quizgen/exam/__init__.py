"""Planning an exam, building its papers and keeping its folder safe."""
