"""How well a performance, or another verb, fits a verb."""
