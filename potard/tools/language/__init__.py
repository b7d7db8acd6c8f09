"""Language models: local, on a server, or any LangChain chat model."""
