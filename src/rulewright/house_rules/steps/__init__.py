"""The steps of actions, rules and hooks: what their names mean, what each kind does, and running them."""
