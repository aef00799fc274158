"""The made-up headlines on which zsc can be tried."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.csv")
SAMPLE_LABELS = ("business", "health", "politics", "sports", "technology")
