"""Which notes an agent is given, and when. All of this runs in hooks, so it imports as little and as late as it can."""
