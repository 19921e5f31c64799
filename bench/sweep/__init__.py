"""A sweep for slow corners: many small rows of work, each timed beside HotSpot."""
