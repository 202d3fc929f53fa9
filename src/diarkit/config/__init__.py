"""The settings: their shape, the presets and options that fill them, and older files' keys."""
