"""Finding, defining and laying out classes: what runtime/classes.pxd declares."""
