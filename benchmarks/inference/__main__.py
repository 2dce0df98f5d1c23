"""`python -m benchmarks.inference`"""

# Each runtime's process imports this module again, and must not get torch with it.
if __name__ == "__main__":
    from benchmarks.inference.compare import main
    from plugin.command import run_function

    run_function(main, "python -m benchmarks.inference")
