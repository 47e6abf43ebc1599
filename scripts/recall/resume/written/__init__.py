"""Having a model write a thread's handoff: the one request, the check of its reply, and keeping it in the history."""
