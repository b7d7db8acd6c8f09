"""What lives on disk. Stores load no model: they are handed vectors."""
