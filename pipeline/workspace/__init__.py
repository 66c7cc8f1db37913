"""A workspace on disk: config.yaml and the sheets, loaded with errors that name the place."""
