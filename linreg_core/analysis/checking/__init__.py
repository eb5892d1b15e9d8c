"""Tell whether a printed path is gradient descent, and if it is not, which slip reproduces it."""
