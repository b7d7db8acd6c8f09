"""Fitting the small models that Potard uses."""
