"""The API's handlers. Each takes a `Request` and returns a JSON object."""
