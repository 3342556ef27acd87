"""The exam file: TOML in, an exam plan out."""
