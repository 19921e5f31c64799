"""Running the tests under AddressSanitizer and UndefinedBehaviorSanitizer."""
