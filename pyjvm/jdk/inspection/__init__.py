"""What lets users see into a VM: the sampling profiler, explanations and crash reports."""
