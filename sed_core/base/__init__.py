"""What every other package builds on: errors, settings, formats, files, time and the machine."""
