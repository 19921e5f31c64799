"""Java's objects, arrays, fields and values as Python holds them."""
