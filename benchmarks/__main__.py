"""Every benchmark, one after another: `python -m benchmarks`."""

from benchmarks import extraction, scoring, training

if __name__ == "__main__":
    scoring.main([])
    extraction.main()
    training.main([])
