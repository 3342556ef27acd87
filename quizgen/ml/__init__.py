"""Dataset samplers, plane geometry and the algorithms that scikit-learn lacks."""
