"""The autograder that runs on Gradescope's machines."""
