"""What the scikit-learn style samplers share."""
