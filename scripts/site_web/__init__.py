"""Le cours en site statique : voir docs/site.md."""
