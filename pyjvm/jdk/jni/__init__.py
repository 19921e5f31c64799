"""The Java Native Interface: binding and calling native methods, and what they call back."""
