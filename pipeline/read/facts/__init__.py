"""The facts that text states outright: defaults, choices, arguments, standing."""
