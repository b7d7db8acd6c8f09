"""Checking a text's claims against evidence."""
