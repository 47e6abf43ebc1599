"""The `.recall` folder: where it is, what it holds, and how it is kept safe to use."""
