# Codex's form of `disable-model-invocation`.
policy:
  allow_implicit_invocation: false
