"""What can be said about a loss and a descent: its curvature, contours, rates and outcome."""
