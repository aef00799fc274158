"""What the benchmarks share: data, saved results and ways to measure."""
