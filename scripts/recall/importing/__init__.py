"""Adding the sessions that agents kept before Recall was there."""
