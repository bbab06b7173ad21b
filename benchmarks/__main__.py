"""Every benchmark, one after another: `python -m benchmarks`."""

from benchmarks import commands, extraction, scoring, training

if __name__ == "__main__":
    commands.main([])
    scoring.main([])
    extraction.main()
    training.main([])
