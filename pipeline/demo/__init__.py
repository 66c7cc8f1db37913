"""An invented CLI and its docs, taken through the real pipeline."""
