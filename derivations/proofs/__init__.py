"""One module for each method of proof. `prove` tries them in turn."""
