"""Every benchmark, one after another: `python -m benchmarks`."""

from benchmarks import commands, detection, extraction, scoring, training

if __name__ == "__main__":
    commands.main([])
    scoring.main([])
    extraction.main()
    detection.main()
    training.main([])
