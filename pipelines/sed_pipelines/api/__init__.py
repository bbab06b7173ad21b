"""The functions behind `import sedlab`. They return and raise; the commands call them, and print."""
