"""Who did what: hands, grips, and the roles of the things."""
