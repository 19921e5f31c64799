"""Random Java programs from seeds, which must do on every tier what they do on HotSpot."""
