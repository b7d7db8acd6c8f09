"""What the graph's nodes call: language models, embedders and retrieval."""
