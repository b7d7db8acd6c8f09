"""The LangGraph state machine that answers one question."""
